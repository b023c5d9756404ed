// Each report on a history whose answer is known beforehand.

#include <fmt/core.h>

#include "sources/demo/demo.h"
#include "sources/export/importer.h"
#include "support/asking.h"
#include "support/persons.h"

namespace weft {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// In January 2024.
std::string At(int day, int hour = 0) { return fmt::format("2024-01-{:02} {:02}:00:00", day, hour); }
std::string Sha(char digit) {
  std::string sha(40, digit);
  return sha;
}

class ReportsTest : public AskingTest {
 protected:
  ReportsTest() {
    Add({"@ann", "@bob"});
    world_.Set("@bot", {{"user_type", 6}});
  }

  void Issue(const std::string& name, int opened, int closed = 0) {
    world_.Set(name, {{"created_at", At(opened)}});
    if (closed != 0) world_.Set(name, {{"state_id", 2}, {"closed_at", At(closed)}, {"closed_by_id", "@bob"}});
  }
  void Request(const std::string& name, const char* author, int opened) {
    world_.Set(name, {{"title", "A change"}, {"author_id", author}, {"created_at", At(opened)}});
  }
  void Merge(const std::string& name, const char* by, int day, char sha = '0') {
    world_.Set(name, {{"state_id", 3}, {"merge_commit_sha", Sha(sha)}});
    Put("siphon_merge_request_metrics", {{"merge_request_id", name}, {"merged_at", At(day)}, {"merged_by_id", by}});
  }
  void Closes(const std::string& request, const std::string& issue) {
    Put("siphon_merge_requests_closing_issues", {{"merge_request_id", request}, {"issue_id", issue}});
  }
  void Comment(const std::string& on, const char* by, const std::string& at) {
    world_.Note({{"on", on}, {"body", "Hm"}, {"system", false}, {"by", by}, {"at", at}});
  }
  void Approve(const std::string& request, const char* by, const std::string& at) {
    Put("siphon_approvals", {{"merge_request_id", request}, {"user_id", by}, {"created_at", at}});
  }
  void Pipeline(int id, char sha) {
    Put("siphon_p_ci_pipelines", {{"id", id}, {"iid", id}, {"project_id", "shop/api"}, {"sha", Sha(sha)}});
  }
  void Deploy(int id, char sha, int day, int status = 2, int tier = 0) {
    Put("siphon_environments", {{"id", 1 + tier}, {"project_id", "shop/api"}, {"name", "live"}, {"tier", tier}});
    Put("siphon_deployments", {{"id", id},
                               {"iid", id},
                               {"project_id", "shop/api"},
                               {"environment_id", 1 + tier},
                               {"sha", Sha(sha)},
                               {"status", status},
                               {"finished_at", At(day)}});
  }
  Lines Rows(const std::string& name, const Lines& columns, Json arguments = Json::object()) {
    arguments["name"] = name;
    return Fields(Ask("report", arguments)["rows"], columns);
  }

  void ExpectEveryReportRuns() {
    Index(lake_, graph_, {});
    const Json reports = Ask("report", Json::object())["reports"];
    ASSERT_EQ(reports.size(), 10);
    for (const Json& report : reports) {
      const Json answer = Ask("report", {{"name", report["name"]}});
      EXPECT_NE(answer["definition"], "");
      EXPECT_TRUE(answer["answered"] == true || (!answer["lacks"].empty() && answer["rows"].empty())) << answer;
    }
  }
  bool Load(const std::string& sample, const std::string& path = "") {
    const std::string file = SharedFile("samples/export-" + sample + "/export.tar.gz");
    if (!file.empty()) Import(lake_, graph_, {.files = {file}, .path = path});
    return !file.empty();
  }
};

TEST_P(ReportsTest, TraceLeadTimeAndUnlinkedFollowEvidenceOnly) {
  for (const char* issue : {"shop/api#1", "shop/api#2", "shop/api#3"}) Issue(issue, 1, 9);
  for (const char* request : {"shop/api!1", "shop/api!2", "shop/api!3", "shop/api!4", "shop/api!5", "shop/api!6"})
    Request(request, "@ann", 2);
  Closes("shop/api!1", "shop/api#1");
  Merge("shop/api!1", "@bob", 3, 'a');
  Put("weft_merge_request_commits", {{"merge_request_id", "shop/api!1"}, {"sha", Sha('1')}});
  Pipeline(1, '1');
  Pipeline(2, 'b');
  Closes("shop/api!2", "shop/api#2");
  Merge("shop/api!2", "@bob", 5, 'b');
  Merge("shop/api!3", "@bob", 6, 'c');
  Merge("shop/api!4", "@bob", 6, 'd');
  world_.Note({{"on", "shop/api#3"}, {"body", "mentioned in commit " + Sha('d')}});
  world_.Set("shop/api!5", {{"description", "For elsewhere/app#4"}});
  Merge("shop/api!5", "@bob", 6, 'e');
  Refresh();
  const Lines times = {"closed_issues", "linked", "unknown", "days_to_merge", "shipped", "days_to_production"};
  EXPECT_THAT(Rows("lead-time", times), ElementsAre("3 2 1 3 null null"));
  EXPECT_THAT(Ask("report", {{"name", "lead-time"}})["lacks"], ElementsAre("deployments"));
  Deploy(1, 'a', 8);
  Deploy(2, 'b', 6, 3);
  Deploy(3, 'b', 6, 2, 1);
  Refresh();
  EXPECT_THAT(Rows("lead-time", times), ElementsAre("3 2 1 3 1 7"));
  EXPECT_THAT(Rows("trace", {"reference"}, {{"ref", "api#1"}}),
              ElementsAre("shop/api#1", "shop/api!1", "shop/api@1111111111", "shop/api@aaaaaaaaaa",
                          "shop/api:pipeline:1", "shop/api:deployment:1"));
  EXPECT_THAT(Rows("unlinked", {"reference", "author"}), ElementsAre("shop/api!3 @ann"));
  EXPECT_THAT(Rows("unlinked", {"reference"}, {{"since", "2024-01-07"}}), IsEmpty());
  EXPECT_THAT(Refusal("report", {{"name", "trace"}, {"ref", "api!1"}}), HasSubstr("give an issue"));
}

TEST_P(ReportsTest, BlockedCouplingAndReopened) {
  const auto blocks = [&](const std::string& a, const std::string& b) {
    Add({"shop/" + a, "shop/" + b});
    Put("siphon_issue_links", {{"source_id", "shop/" + a}, {"target_id", "shop/" + b}, {"link_type", 1}});
  };
  blocks("api#1", "api#2");
  blocks("api#2", "web#1");
  blocks("api#1", "web#1");
  blocks("api#3", "api#1");
  Issue("shop/api#3", 1, 2);
  blocks("api#4", "api#5");
  blocks("api#5", "api#6");
  blocks("api#6", "api#4");
  blocks("api#7", "api#5");
  world_.Set("shop/api#2", {{"confidential", true}});
  world_.Note({{"on", "shop/api#1"}, {"body", "mentioned in issue web#1"}});
  world_.Note({{"on", "shop/api#1"}, {"body", "mentioned in issue far/away#1"}});
  Request("shop/api!1", "@ann", 1);
  Merge("shop/api!1", "@ann", 2);
  Closes("shop/api!1", "shop/api#2");
  Put("siphon_resource_state_events",
      {{"issue_id", "shop/api#2"}, {"state", 5}, {"user_id", "@bob"}, {"created_at", At(4)}});
  Refresh();
  const std::string chain = "chain shop/api#1 > shop/api#2 > shop/web#1 true";
  EXPECT_THAT(Rows("blocked", {"kind", "chain", "confidential"}),
              ElementsAre("cycle shop/api#4 > shop/api#5 > shop/api#6 > shop/api#4 false", chain,
                          "chain shop/api#7 > shop/api#5 false"));
  EXPECT_THAT(Rows("blocked", {"kind", "chain", "confidential"}, {{"in", "shop/web"}}), ElementsAre(chain));
  EXPECT_THAT(Rows("coupling", {"source", "target", "mentions", "relations", "both_in_graph"}),
              ElementsAre("shop/api shop/web 0 2 true", "far/away shop/api 1 0 false", "shop/web shop/api 1 0 true"));
  EXPECT_THAT(Rows("reopened", {"reference", "reopened", "by", "had_been_closed_by", "confidential"}),
              ElementsAre("shop/api#2 2024-01-04 00:00:00 @bob shop/api!1 true"));
  const Json flaky = Ask("report", {{"name", "flaky-jobs"}});
  EXPECT_EQ(flaky["answered"], false);
  EXPECT_THAT(flaky["lacks"], ElementsAre("finished CI jobs"));
}

TEST_P(ReportsTest, ReviewWaitExpertsAndFlakyJobsLeaveOutWhatDoesNotCount) {
  Request("shop/api!1", "@ann", 1);
  Comment("shop/api!1", "@ann", At(1, 1));
  Comment("shop/api!1", "@bot", At(1, 2));
  Approve("shop/api!1", "@bot", At(1, 3));
  Comment("shop/api!1", "@bob", At(1, 4));
  Approve("shop/api!1", "@bob", At(1, 10));
  Merge("shop/api!1", "@bob", 2);
  Request("shop/api!2", "@ann", 1);
  Merge("shop/api!2", "@ann", 4);
  Request("shop/api!3", "@bot", 1);
  Merge("shop/api!3", "@bot", 20);
  Put("weft_merge_request_commits", {{"merge_request_id", "shop/api!1"},
                                     {"sha", Sha('1')},
                                     {"author_name", "Guest"},
                                     {"author_email", "g@example.com"}});
  const auto tries = [&](int pipeline, const char* name, const Lines& statuses) {
    for (const std::string& status : statuses)
      Put("siphon_p_ci_builds", {{"project_id", "shop/api"},
                                 {"commit_id", pipeline},
                                 {"name", name},
                                 {"status", status},
                                 {"created_at", At(1)}});
  };
  Pipeline(1, 'a');
  Pipeline(2, 'b');
  tries(1, "flaky", {"failed", "success"});
  tries(2, "flaky", {"success"});
  tries(1, "mended", {"failed"});
  tries(2, "mended", {"success"});
  tries(1, "broke", {"success", "failed"});
  Refresh();
  EXPECT_THAT(Rows("review-wait", {"requests", "reviewed", "hours_to_review", "hours_to_approval", "hours_to_merge",
                                   "merged_unreviewed"}),
              ElementsAre("2 1 4 10 48 1"));
  EXPECT_THAT(Rows("experts", {"name", "merged_requests", "reviews", "commits"}),
              ElementsAre("@ann 2 0 0", "@bob 0 1 0", "Guest 0 0 1"));
  EXPECT_THAT(Rows("flaky-jobs", {"job", "commits", "flaky", "flaky_percent"}), ElementsAre("flaky 2 1 50"));
}

TEST(Reports, PeopleCountsAcrossAccounts) {
  PersonsSite site(Backend::kEmbedded);
  World& world = site.world;
  for (const char* user : {"@ann", "@ann-old", "@bob"}) world.Set(user);
  int id = 0;
  const auto request = [&](const char* author, const char* merger, const char* opened, const char* merged) {
    const std::string name = "shop/api!" + std::to_string(++id);
    world.Set(name, {{"author_id", author}, {"created_at", opened}, {"state_id", 3}});
    world.Put("siphon_merge_request_metrics",
              {{"id", id}, {"merge_request_id", name}, {"merged_at", merged}, {"merged_by_id", merger}});
    world.Put("siphon_approvals",
              {{"id", id}, {"merge_request_id", name}, {"user_id", merger}, {"created_at", merged}});
  };
  request("@ann", "@ann-old", "2024-01-01 00:00:00", "2024-01-01 02:00:00");
  request("@ann-old", "@bob", "2024-01-02 00:00:00", "2024-01-02 06:00:00");
  world.Set("shop/api#1", {{"state_id", 2}, {"closed_by_id", "@bob"}, {"closed_at", "2024-02-01 00:00:00"}});
  site.Refresh();
  site.Correct().Merge(site.PersonOf("@ann-old"), site.PersonOf("@ann"));
  site.Refresh();
  world.Set("@new");
  world.Set("shop/api!9", {{"author_id", "@new"}, {"created_at", "2024-03-01 00:00:00"}});
  world.Flush();
  Index(site.lake, site.graph, {});
  const Json answer = Answers(site.lake, site.graph, {}).Ask("report", {{"name", "people"}});
  EXPECT_THAT(Fields(answer["rows"], {"month", "accounts", "merge_requests", "merged", "cycle_hours", "self_merges",
                                      "reviews", "closed_issues"}),
              ElementsAre("2024-03 @new 1 0 null 0 0 0", "2024-02 @bob 0 0 null 0 0 1",
                          "2024-01 @ann, @ann-old 2 2 4 1 0 0", "2024-01 @bob 0 0 null 0 1 0"));
  EXPECT_THAT(answer["notes"][0].get<std::string>(), HasSubstr("6 of 7 contributions (85.7%)"));
}

TEST_P(ReportsTest, AUsersFileIsAReport) {
  Issue("shop/api#1", 1);
  Issue("shop/web#1", 1);
  Refresh();
  const TempFolder own;
  WriteFile(
      own / "mine.sql",
      "-- Mine.\nSELECT reference, 'it''s $5 {a}' AS cost -- $not this\nFROM $issues WHERE $in(traversal_path);\n");
  WriteFile(own / "wrong.sql", "SELECT * FROM $nothing");
  Answers answers(lake_, graph_, {.reports = own.path()});
  EXPECT_THAT(Fields(answers.Ask("report", {{"name", "mine"}, {"in", "web"}})["rows"], {"reference", "cost"}),
              ElementsAre("shop/web#1 it's $5 {a}"));
  EXPECT_THAT(ErrorOf([&] { answers.Ask("report", {{"name", "wrong"}}); }), HasSubstr("$nothing is no table"));
}

TEST_P(ReportsTest, AllRunOnTheDemoAndEachTypeOfEdgeHasEvidence) {
  LoadDemo(lake_, graph_);
  ExpectEveryReportRuns();
  const Lines pairs = Query(graph_,
                            "SELECT relationship_kind, min((source_kind || '=' || toString(source_id), target_kind || "
                            "'=' || toString(target_id))) AS ends, ends.1, ends.2 "
                            "FROM gl_edge GROUP BY relationship_kind, source_kind, target_kind");
  ASSERT_GT(pairs.size(), 60);
  for (const std::string& pair : pairs) {
    const std::vector<std::string_view> cells = Split(pair, '\t');
    const Json edges = Ask("why", {{"from", cells[2]}, {"to", cells[3]}})["edges"];
    EXPECT_THAT(Fields(edges, {"kind"}), Contains(cells[0]));
    EXPECT_THAT(Fields(edges, {"total"}), testing::Not(Contains("0"))) << pair;
  }
}

TEST_P(ReportsTest, AllRunOnTheHandbookWhereTraceReachesThePipeline) {
  if (!Load("13.5-handbook")) GTEST_SKIP() << "../shared/samples is absent";
  ExpectEveryReportRuns();
  const std::string project = "brownfield-dev/remote/handbook";
  EXPECT_THAT(Rows("trace", {"reference"}, {{"ref", "#6"}}),
              testing::IsSupersetOf({project + "!3", project + "@bf1a800ddb", project + ":pipeline:40"}));
  EXPECT_THAT(Query(graph_, "SELECT left(sha, 8) FROM gl_pipeline WHERE iid = 40"), ElementsAre("bf1a800d"));
}

TEST_P(ReportsTest, AllRunOnTheMergeRequestsSample) {
  if (!Load("17.0-merge-requests")) GTEST_SKIP() << "../shared/samples is absent";
  ExpectEveryReportRuns();
  EXPECT_THAT(Rows("review-wait", {"requests", "merged", "reviewed"}), ElementsAre("26 24 null"));
}

TEST_P(ReportsTest, AllRunOnTheLegacySample) {
  if (!Load("legacy-gitlab-fixture", "gitlab/fixture")) GTEST_SKIP() << "../shared/samples is absent";
  ExpectEveryReportRuns();
  EXPECT_THAT(Rows("lead-time", {"closed_issues", "unknown"}), ElementsAre("6 6"));
}

// The answers' own tests cover a server. Reports are plain SQL, and the same on both.
INSTANTIATE_TEST_SUITE_P(One, ReportsTest, testing::Values(Backend::kEmbedded), testing::PrintToStringParamName());

}  // namespace
}  // namespace weft
