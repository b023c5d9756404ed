#include "sources/api/pull.h"

#include <fmt/core.h>

#include "base/pause.h"
#include "base/text.h"
#include "base/url.h"
#include "index/indexer.h"
#include "sources/export/importer.h"
#include "support/gitlab_api.h"
#include "support/service.h"
#include "support/stores.h"

namespace weft {
namespace {

using Json = GitLabModel::Json;
using Answer = std::optional<HttpResponse>;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class PullTest : public testing::Test {
 protected:
  PullReport Run(const std::string& path = "shop") {
    options_.paths = {path};
    return Pull(lake_, graph_, options_);
  }
  // Lets the minute pass in which a note can hide, and pulls until nothing is left to do.
  void Settle() {
    for (int pull = 0; pull < 2; ++pull) {
      model_.Wait();
      Run();
    }
  }
  std::string Count(const std::string& table) { return Query(lake_, "SELECT count() FROM " + table).at(0); }
  void AnswerWith(const std::string& ending, const HttpResponse& response, int times = 1000) {
    api_.hook = [=](const std::string& path, const HttpRequest& /*request*/) mutable {
      return path.ends_with(ending) && times-- > 0 ? Answer(response) : Answer();
    };
  }

  GitLabModel model_{1};
  GitLabApi api_{model_};
  TempDatabase lake_{SharedServer().store()}, graph_{lake_.store};
  PullOptions options_{.url = api_.url(), .token = GitLabApi::kToken};
};

TEST_F(PullTest, AnIdlePullTakesSixRequestsAndWritesNothing) {
  for (int step = 0; step < 40; ++step) model_.DoSomething();
  Settle();
  const PullReport idle = Run("shop/api");
  EXPECT_EQ(idle.requests, 6);
  EXPECT_EQ(idle.lake_rows_written, 0);
  EXPECT_EQ(Run().requests, 11);
  options_.full = true;
  const PullReport listed = Run();
  EXPECT_EQ(listed.fetched, 0);
  EXPECT_EQ(listed.lake_rows_written, 0);
}

TEST_F(PullTest, ANoteThatDoesNotMoveItsItemIsFound) {
  Json& issue = model_.OpenIssue(11);
  Run();
  model_.AddNote(issue, "within the minute", false);
  ASSERT_EQ(issue["updated_at"], issue["created_at"]);
  model_.Wait();
  Run();
  EXPECT_EQ(Count("siphon_notes"), "1");
}

TEST_F(PullTest, EmptyPagesTiesAndDeletionsBetweenPagesLoseNothing) {
  for (int count = 0; count < 12; ++count) model_.OpenIssue(12)["updated_at"] = "2026-03-01T00:10:00Z";
  Json& issue = model_.OpenIssue(11);
  for (int count = 0; count < 17; ++count) model_.AddNote(issue, std::to_string(count), false);
  for (int hidden = 5; hidden < 11; ++hidden) issue["_notes"][hidden]["_hidden"] = true;
  for (int count = 0; count < 12; ++count) model_.OpenIssue(11);
  std::map<std::string, int> calls;
  api_.hook = [&](const std::string& path, const HttpRequest& /*request*/) {
    if (++calls[path] == 2 && path == "/projects/11/issues")
      model_.things["issues"].erase(model_.things["issues"].rbegin()->first);
    if (calls[path] == 4 && path == "/projects/11/issues/1/notes") issue["_notes"].erase(0);
    return Answer();
  };
  Run();
  EXPECT_EQ(Count("work_items"), "25");
  EXPECT_EQ(Count("siphon_notes WHERE note != '0'"), "10");
}

TEST_F(PullTest, ItWaitsAsAskedAndRetriesServerErrors) {
  model_.OpenIssue(11);
  AnswerWith("/notes", {429, "text/plain", "Retry later", {{"Retry-After", "1"}}}, 1);
  const Clock::time_point start = Clock::now();
  EXPECT_EQ(Run().fetched, 1);
  EXPECT_GE(Clock::now() - start, std::chrono::seconds(1));
  AnswerWith("/notes", {502}, 2);
  EXPECT_THAT(Run().problems, ElementsAre());
}

TEST_F(PullTest, ABrokenItemHoldsUpNoOtherAndIsTriedInTheNextPull) {
  model_.AddNote(model_.OpenIssue(11), "late", false);
  model_.OpenIssue(11);
  model_.Wait();
  AnswerWith("/1/notes", {422});
  EXPECT_THAT(Run().problems, ElementsAre(HasSubstr("issues/1/notes")));
  EXPECT_EQ(Count("work_items"), "2");
  api_.hook = nullptr;
  EXPECT_THAT(Run().problems, ElementsAre());
  EXPECT_EQ(Count("siphon_notes"), "1");
}

TEST_F(PullTest, AnUnreadableItemKeepsItsRowsAndHoldsUpNoOther) {
  Json& odd = model_.OpenIssue(11);
  model_.AddNote(odd, "kept", false);
  Settle();
  odd.update({{"weight", "heavy"}, {"updated_at", model_.Now()}});
  model_.OpenIssue(11);
  model_.Wait();
  EXPECT_THAT(Run().problems, ElementsAre(AllOf(HasSubstr("entry 1 of the issues"), HasSubstr("weight"))));
  EXPECT_EQ(Count("work_items"), "2");
  EXPECT_EQ(Count("siphon_notes"), "1");
  odd["weight"] = 3;
  EXPECT_THAT(Run().problems, ElementsAre());
  EXPECT_EQ(Count("work_items WHERE weight = 3"), "1");
}

TEST_F(PullTest, ABrokenListHoldsUpNoOther) {
  model_.OpenIssue(11);
  model_.RunPipeline(11);
  AnswerWith("/11/pipelines", {422});
  EXPECT_THAT(Run().problems, ElementsAre(HasSubstr("its status is 422")));
  EXPECT_EQ(Count("work_items"), "1");
  api_.hook = nullptr;
  EXPECT_THAT(Run().problems, ElementsAre());
  EXPECT_EQ(Count("siphon_p_ci_pipelines"), "1");
}

TEST_F(PullTest, AGroupCanTakeAFormerProjectsPath) {
  Run();
  model_.projects.erase(11);
  model_.projects[13] = "shop/api/v2";
  Run("shop/api/v2");
  EXPECT_THAT(
      Query(lake_,
            "SELECT path FROM siphon_routes WHERE source_type = 'Project' AND source_id != 12 ORDER BY source_id"),
      ElementsAre("shop/api-renamed-11", "shop/api/v2"));
}

TEST_F(PullTest, AnAdministratorWhoIsReplacedByAStrangerIsStopped) {
  api_.role = 0;
  AnswerWith("/user", {.status = 200, .body = R"({"is_admin": true})"});
  Run();
  api_.hook = nullptr;
  options_.full = true;
  EXPECT_THAT(Run().problems, testing::Contains(HasSubstr("role fell")));
}

TEST_F(PullTest, AGroupsMilestoneIsFollowedToItsDeletionThoughNoItemChanges) {
  for (const std::string state : {"active", "closed"}) {
    AnswerWith(
        "/11/milestones",
        {.status = 200,
         .body = Json::array({{{"id", 1}, {"iid", 1}, {"group_id", 5}, {"title", "Q1"}, {"state", state}}}).dump()});
    Run();
    options_.full = true;
    EXPECT_THAT(Query(lake_, "SELECT state, project_id FROM siphon_milestones WHERE title = 'Q1'"),
                ElementsAre(state + "\t\\N"));
  }
  AnswerWith("/11/milestones", {403});
  Run();
  EXPECT_EQ(Count("siphon_milestones WHERE title = 'Q1'"), "1");
  api_.hook = nullptr;
  Run();
  EXPECT_EQ(Count("siphon_milestones WHERE title = 'Q1'"), "0");
}

TEST_F(PullTest, AForksPipelineIsTiedOnlyToARequestOfItsOwn) {
  model_.RunPipeline(11);
  Json& pipeline = model_.things["pipelines"].begin()->second;
  pipeline["ref"] = "refs/merge-requests/1/head";
  for (const bool own : {false, true}) {
    pipeline["status"] = own ? "success" : "running";
    options_.full = true;
    api_.hook = [&](const std::string& path, const HttpRequest& /*request*/) -> Answer {
      const Json fork = {{"id", 11},
                         {"path_with_namespace", "shop/api"},
                         {"forked_from_project", {{"id", 99}}},
                         {"permissions", nullptr}};
      if (path.starts_with("/projects/shop")) return HttpResponse{.status = 200, .body = fork.dump()};
      if (!path.ends_with("/merge_requests/1/pipelines")) return {};
      return HttpResponse{.status = 200,
                          .body = (own ? Json::array({{{"id", pipeline["id"]}}}) : Json::array()).dump()};
    };
    Run("shop/api");
    EXPECT_EQ(Count("siphon_p_ci_pipelines WHERE merge_request_id IS NOT NULL"), own ? "1" : "0");
  }
}

TEST_F(PullTest, AFullListingFindsDeletionsAndAMoveIsFollowed) {
  const Id first = model_.OpenIssue(11)["id"];
  model_.AddNote(model_.things["issues"][first], "goes too", false);
  model_.OpenIssue(12);
  Settle();
  model_.things["issues"].erase(first);
  model_.projects[12] = "lab/site";
  EXPECT_EQ(Run().removed, 0);
  model_.Wait(kDay + kMinute);
  EXPECT_EQ(Run().removed, 1);
  Index(lake_, graph_, {});
  EXPECT_THAT(Query(graph_, "SELECT full_path FROM gl_work_item JOIN gl_project USING traversal_path"),
              ElementsAre("lab/site"));
  EXPECT_EQ(Count("siphon_notes"), "0");
}

TEST_F(PullTest, ARenamedLabelKeepsItsItems) {
  Json& issue = model_.OpenIssue(11);
  issue["labels"] = Json::array({{{"id", 11}, {"name", "bug"}}});
  Settle();
  issue["labels"][0]["name"] = api_.label = "defect";
  model_.OpenIssue(11);
  Run();
  Index(lake_, graph_, {});
  EXPECT_THAT(
      Query(graph_, "SELECT title FROM gl_edge JOIN gl_label ON target_id = id WHERE relationship_kind = 'HAS_LABEL'"),
      ElementsAre("defect"));
}

TEST_F(PullTest, WhatIsDeniedIsReportedKeptAndCaughtUpWith) {
  Json& issue = model_.OpenIssue(11);
  model_.AddNote(issue, "first", false);
  Settle();
  model_.AddNote(issue, "second", false);
  options_.full = true;
  for (const std::string denied : {"issues", "notes"}) {
    AnswerWith(denied, {403});
    EXPECT_THAT(Run("shop/api").problems, ElementsAre("shop/api: GitLab answered 403 for " + denied));
    EXPECT_EQ(Count("siphon_notes"), "1");
  }
  api_.hook = nullptr;
  api_.role = 15;
  EXPECT_THAT(Run().problems, testing::Contains(HasSubstr("role fell")));
  api_.role = 10;
  EXPECT_THAT(Run().problems, testing::Contains(HasSubstr("role fell")));
  options_.full = false;
  api_.role = 30;
  model_.Wait(kDay + kMinute);
  EXPECT_THAT(Run().problems, ElementsAre());
  EXPECT_EQ(Count("siphon_notes"), "2");
}

TEST_F(PullTest, APlannerWhoBecomesAGuestIsStopped) {
  api_.role = 15;
  Run();
  api_.role = 10;
  options_.full = true;
  EXPECT_THAT(Run().problems, testing::Contains(HasSubstr("role fell")));
}

TEST_F(PullTest, AProjectThatVanishesStaysUntilItIsForgotten) {
  model_.OpenIssue(11);
  Run();
  model_.projects.erase(11);
  EXPECT_EQ(Run().lost_projects, 1);
  EXPECT_THAT(ReadPullStatus(lake_).at(0).problem, HasSubstr("lost access"));
  EXPECT_EQ(Count("work_items"), "1");
  EXPECT_EQ(ForgetPulled(lake_, {"shop/api"}), 1);
  EXPECT_EQ(Count("work_items"), "0");
  EXPECT_EQ(Run().lost_projects, 0);
}

TEST_F(PullTest, TheTokenFollowsARedirectOnlyWithinItsOrigin) {
  AnswerWith("/shop/old", {301, "text/plain", "", {{"Location", api_.url() + "/api/v4/projects/11"}}});
  EXPECT_THAT(Run("shop/old").projects, ElementsAre(11));
  GitLabApi other(model_);
  bool reached = false;
  other.hook = [&](const std::string& /*path*/, const HttpRequest& /*request*/) { return reached = true, Answer(); };
  AnswerWith("/shop/api", {302, "text/plain", "", {{"Location", other.url() + "/api/v4/projects/11"}}});
  EXPECT_THAT(Run("shop/api").projects, ElementsAre(11)) << "GitLab may not know its own address";
  AnswerWith("/shop/api", {302, "text/plain", "", {{"Location", other.url() + "/sign_in"}}});
  EXPECT_THAT(ErrorOf([&] { Run("shop/api"); }), HasSubstr("redirects to"));
  EXPECT_FALSE(reached);
}

TEST_F(PullTest, MistakesNameTheirCause) {
  EXPECT_THAT(ErrorOf([&] { Run("shop/none"); }), HasSubstr("no project or group shop/none"));
  AnswerWith("/projects", {200, "text/html", "<html>Sign in</html>"});
  EXPECT_THAT(ErrorOf([&] { Run(); }), HasSubstr("not the JSON expected"));
  options_.token = "hunter2";
  EXPECT_THAT(ErrorOf([&] { Run(); }), AllOf(HasSubstr("refused the token"), Not(HasSubstr("hunter2"))));
  options_.token.clear();
  EXPECT_THAT(ErrorOf([&] { Run(); }), HasSubstr("GITLAB_TOKEN"));
}

TEST_F(PullTest, AChangeOfSourceReplacesRowsAndDoublesNone) {
  for (int step = 0; step < 30; ++step) model_.DoSomething();
  const auto exported = model_.AsExport(11);
  exported->Issue(999);
  const ImportOptions import{.files = {exported->Unpacked()}, .path = "shop/api"};
  const auto sizes = [&] {
    return Lines{Count("work_items"), Count("siphon_notes"), Count("siphon_p_ci_builds"), Count("siphon_labels")};
  };
  Import(lake_, graph_, import);
  Lines expected = sizes();
  Run("shop/api");
  Import(lake_, graph_, import);
  EXPECT_EQ(sizes(), expected);
  Run("shop/api");
  expected[0] = std::to_string(std::stoi(expected[0]) - 1);
  EXPECT_EQ(sizes(), expected);
}

TEST_F(PullTest, AChildPipelineIsTiedToItsParent) {
  model_.RunPipeline(11, true);
  const Json child = model_.things["pipelines"].begin()->second;
  model_.RunPipeline(11);
  model_.things["pipelines"].rbegin()->second["_bridges"].push_back(
      {{"id", 1}, {"name", "trigger"}, {"stage", "test"}, {"downstream_pipeline", child}});
  Run();
  Index(lake_, graph_, {});
  EXPECT_THAT(NamedGraph(graph_),
              AllOf(testing::Contains(testing::ContainsRegex("Pipeline shop/api.1.* CHILD_OF Pipeline shop/api.2")),
                    testing::Contains(testing::ContainsRegex("trigger.* TRIGGERS_PIPELINE Pipeline shop/api.1"))));
}

// Only the proxy knows where that host is.
TEST_F(PullTest, ItGoesThroughAProxyToAServerWithAPrivateAuthority) {
  const TempFolder folder;
  const Url api = ParseUrl(api_.url()).value_or(Url());
  const TlsFront front("DNS:gitlab.test", api.port);
  WriteFile(folder / "proxy", fmt::format(R"(while read -r line && [ ${{#line}} -gt 1 ]; do echo "$line" >>{}; done
                                             printf 'HTTP/1.1 200 OK\r\n\r\n'
                                             exec socat - TCP:127.0.0.1:{})",
                                          folder / "seen", front.port()));
  const int port = FreePort();
  const Process proxy({"socat", fmt::format("TCP-LISTEN:{},bind=127.0.0.1,fork", port), "EXEC:sh " + folder / "proxy"});
  WaitForPort(port);
  model_.OpenIssue(11);
  const auto pull = [&](const std::string& authority) {
    return Process({"env", "no_proxy=", "NO_PROXY=", fmt::format("https_proxy=http://127.0.0.1:{}", port),
                    "WEFT_PULL__CA_FILE=" + authority, std::string("GITLAB_TOKEN=") + GitLabApi::kToken, Built("weft"),
                    "--data", folder / "store", "pull", "https://gitlab.test" + api.path, "shop/api"})
        .Wait();
  };
  EXPECT_THAT(pull("").err, HasSubstr("pull.ca_file"));
  const Outcome trusted = pull(front.authority());
  EXPECT_EQ(trusted.status, 0) << trusted.err;
  EXPECT_EQ(Process({Built("weft"), "--data", folder / "store", "show", "shop/api#1"}).Wait().status, 0);
  EXPECT_THAT(ReadFile(folder / "seen"),
              AllOf(HasSubstr("CONNECT gitlab.test:443"), Not(HasSubstr(GitLabApi::kToken))));
}

TEST_F(PullTest, AFirstPullAsksOnlyForWhatAnItemCanHave) {
  for (int step = 0; step < 60; ++step) model_.DoSomething();
  model_.Wait(kDay + kMinute);
  std::map<std::string, std::set<std::string>> lists_by_item;
  api_.hook = [&](const std::string& path, const HttpRequest& /*request*/) {
    const std::vector<std::string_view> parts = Split(path, '/');
    if (parts.size() > 4) lists_by_item[fmt::format("{} {} {}", parts[3], parts[2], parts[4])].insert(path);
    return Answer();
  };
  Run();
  std::map<std::string, std::set<std::size_t>> counts;
  for (const auto& [item, lists] : lists_by_item) counts[item.substr(0, item.find(' '))].insert(lists.size());
  EXPECT_THAT(counts["issues"], ElementsAre(1, 2, 3));
  EXPECT_THAT(counts["merge_requests"], AllOf(testing::Contains(3), testing::IsSubsetOf({2, 3, 4, 5})));
  EXPECT_THAT(counts["pipelines"], ElementsAre(3));
}

TEST_F(PullTest, ItRunsInsideTheService) {
  const TempFolder folder;
  WriteFile(folder / "token", std::string(GitLabApi::kToken) + "\r\n");
  const RunningWeft weft({"--data", folder / "store", "--interval", "1"},
                         {"WEFT_PULL__URL=" + api_.url(), "WEFT_PULL__PATHS=shop", "WEFT_PULL__INTERVAL=1",
                          "WEFT_PULL__TOKEN_FILE=" + folder / "token"});
  {
    const std::lock_guard lock(api_.mutex);
    model_.OpenIssue(12);
  }
  EXPECT_TRUE(Eventually([&] {
    return Process({Built("weft"), "--data", folder / "store", "show", "shop/web#1"}).Wait().status == 0;
  })) << weft.Errors();
  EXPECT_TRUE(Eventually([&] {
    return testing::Value(Process({Built("weft"), "--data", folder / "store", "status"}).Wait().out,
                          testing::ContainsRegex("Pulled\n +shop/api +2026-03-01"));
  }));
}

// Of several recordings of a page, it serves the one that its list's longest chain of links has.
TEST_F(PullTest, RecordedAnswersOfGitLabComAreRead) {
  const std::string file = SharedFile("samples/rest-ogr-tests/responses.ndjson");
  if (file.empty()) GTEST_SKIP() << "../shared/samples is absent";
  std::map<std::string, HttpResponse> recorded;
  const std::string text = ReadFile(file);
  for (const std::string_view line : Split(Trim(text), '\n')) {
    const Json answer = Json::parse(line);
    const Url url = ParseUrl(answer["url"]).value_or(Url());
    const auto has = [&](const char* part) { return url.query.find(part) != std::string::npos; };
    if (has("_username") || has("testing-label") || (url.path.ends_with("merge_requests") && has("state=opened")))
      continue;
    const std::size_t page = url.query.find("&page=");
    HttpResponse& response =
        recorded[url.path.substr(7) + " " + (page == std::string::npos ? "" : url.query.substr(page + 6, 1))];
    response = {answer["status"], "application/json", answer["body"].dump(), answer["headers"]};
  }
  api_.hook = [&](const std::string& path, const HttpRequest& request) {
    const auto found = recorded.find(path + " " + request.Query("page"));
    return found == recorded.end() ? HttpResponse{404} : found->second;
  };
  const PullReport report = Run("https://gitlab.com/packit-service/ogr-tests/-/issues");
  EXPECT_EQ(Count("work_items"), "56");
  EXPECT_EQ(Count("merge_requests"), "84");
  EXPECT_THAT(report.problems, ElementsAre(HasSubstr("404 for pipelines")));
  EXPECT_THAT(
      Query(lake_, "SELECT count() FROM siphon_notes JOIN merge_requests m ON noteable_id = m.id WHERE iid = 1"),
      ElementsAre("50"));
  Index(lake_, graph_, {});
  EXPECT_THAT(NamedGraph(graph_), testing::Contains(testing::ContainsRegex(".1,.* ADDS_COMMIT .*d490ec67")));
}

}  // namespace
}  // namespace weft
