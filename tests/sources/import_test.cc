
#include "base/text.h"
#include "index/indexer.h"
#include "sources/closings.h"
#include "sources/demo/demo.h"
#include "sources/export/importer.h"
#include "support/exports.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {
namespace {

using Json = Export::Json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

Json List(const Json& only) { return Json::array({only}); }

class ImportTest : public testing::Test {
 protected:
  ImportReport Load(const ImportOptions& options) {
    ImportReport report = Import(lake_, graph_, options);
    Index(lake_, graph_, {});
    return report;
  }
  std::string ErrorFrom(const ImportOptions& options) {
    return ErrorOf([&] { Import(lake_, graph_, options); });
  }
  std::string PathOf(const std::string& file, const std::string& url = "") {
    const TempDatabase lake(lake_.store);
    std::string path;
    const std::string error =
        ErrorOf([&] { path = Import(lake, graph_, {.files = {file}, .url = url}).projects.at(0).path; });
    return path.empty() ? error : path;
  }

  // Every version of every row.
  Lines LakeRows() {
    Lines selects;
    for (const std::string& table : lake_.TableNames()) selects.push_back("SELECT toString(tuple(*)) FROM " + table);
    Lines rows = Query(lake_, Join(selects, " UNION ALL "));
    std::ranges::sort(rows);
    return rows;
  }

  Lines Edges(const std::string& kind) {
    return Query(graph_,
                 "WITH named AS (SELECT id, title FROM gl_work_item UNION ALL SELECT id, title FROM gl_merge_request) "
                 "SELECT a.title || ' > ' || b.title FROM gl_edge JOIN named a ON a.id = source_id "
                 "JOIN named b ON b.id = target_id WHERE relationship_kind = '" +
                     kind + "'");
  }

  TempDatabase lake_{EmbeddedStore()}, graph_{EmbeddedStore()};
};

Export& Full(Export& project) {
  const Json label = {{"title", "bug"}, {"project_id", 7}}, shared = {{"title", "team"}, {"group_id", 3}};
  const Json comment = {
      {"note", "Hello"}, {"author_id", 2}, {"author", {{"name", "Guest"}}}, {"created_at", "2024-01-02T00:00:00Z"}};
  const Json job = {{"name", "test"},
                    {"status", "failed"},
                    {"failure_reason", "script_failure"},
                    {"coverage", 87.5},
                    {"token", "SECRET"},
                    {"options", {{"script", "SECRET"}, {"user_id", 99}}},
                    {"yaml_variables", List({{"value", "SECRET"}})}};
  const Json weakness = {{"external_type", "cwe"}, {"external_id", "798"}};
  const Json finding = {{"uuid", "00000000-0000-5000-8000-000000000001"},
                        {"raw_metadata", "SECRET"},
                        {"scanner", {{"external_id", "secrets"}}},
                        {"primary_identifier", weakness},
                        {"identifiers", List(weakness)}};
  Json on_commit = Export::SystemNote("mentioned in issue #1");
  on_commit.update({{"id", 5}, {"project_id", 7}, {"commit_id", std::string(40, 'a')}});
  return project.Member(1, "ann")
      .Record("project_members", {{"invite_token", "SECRET"}, {"invite_email", "SECRET"}, {"access_level", 30}})
      .Record("triggers", {{"token", "SECRET"}})
      .Record("labels", label)
      .Record("vulnerabilities",
              {{"project_id", 7}, {"title", "A leaked key"}, {"severity", "high"}, {"vulnerability_finding", finding}})
      .Record("commit_notes", on_commit)
      .Issue(1, {{"notes", {comment, comment}},
                 {"label_links", {{{"label", label}}, {{"label", shared}}}},
                 {"milestone", {{"title", "v1"}, {"iid", 1}, {"project_id", 7}}},
                 {"issue_assignees", List({{"user_id", 3}})},
                 {"work_item_type", {{"base_type", "task"}}},
                 {"due_date", "20222-01-01"}})
      .MergeRequest(1, {{"state", "merged"},
                        {"description", "Closes #1"},
                        {"notes", List(Export::PushNote("shop/api"))},
                        {"metrics", {{"merged_by_id", 4}}},
                        {"approvals", List({{"user_id", 1}})},
                        {"merge_request_reviewers", List({{"user_id", 2}})},
                        {"merge_request_assignees", List({{"user_id", 1}})},
                        {"resource_state_events", List({{"user_id", 4}, {"state", "merged"}})},
                        {"merge_request_diff",
                         {{"merge_request_diff_files", List({{"utf8_diff", "SECRET"}})},
                          {"merge_request_diff_commits",
                           List({{"sha", "0badc0de" + std::string(32, '1')}, {"message", "Work\n\nMore"}})}}}})
      .Record("ci_pipelines", {{"iid", 1},
                               {"project_id", 7},
                               {"source", "push"},
                               {"ref", "refs/merge-requests/1/head"},
                               {"notes", List(on_commit)},
                               {"stages", List({{"name", "test"}, {"builds", {job, job}}})}});
}

TEST_F(ImportTest, FillsTheLakeAndKeepsNoSecret) {
  Export project(7);
  Load({.files = {Full(project).Packed()}});
  for (const auto& [table, count] : std::map<std::string, int>{{"siphon_users", 4},
                                                               {"siphon_members", 1},
                                                               {"siphon_notes", 4},
                                                               {"siphon_labels", 2},
                                                               {"siphon_label_links", 2},
                                                               {"siphon_milestones", 1},
                                                               {"siphon_p_ci_stages", 1},
                                                               {"siphon_p_ci_builds", 2},
                                                               {"siphon_resource_state_events", 1}}) {
    EXPECT_THAT(Query(lake_, "SELECT count() FROM " + table), ElementsAre(std::to_string(count))) << table;
  }
  EXPECT_THAT(
      Query(lake_, "SELECT source, merge_request_id IN (SELECT id FROM merge_requests) FROM siphon_p_ci_pipelines"),
      ElementsAre("1\t1"));
  EXPECT_THAT(Query(graph_, "SELECT work_item_type, created_at, due_date FROM gl_work_item"),
              ElementsAre("task\t2024-01-01 10:00:00\t\\N"));
  EXPECT_THAT(Query(graph_, "SELECT length(sha), title FROM gl_commit"), UnorderedElementsAre("40\tWork", "40\t"));
  EXPECT_THAT(
      Query(graph_, "SELECT DISTINCT relationship_kind FROM gl_edge ORDER BY 1"),
      ElementsAre("ADDS_COMMIT", "APPROVED", "ASSIGNED", "AUTHORED", "CLOSES", "CONTAINS", "DETECTED_BY", "HAS_DIFF",
                  "HAS_FILE", "HAS_FINDING", "HAS_IDENTIFIER", "HAS_JOB", "HAS_LABEL", "HAS_LATEST_DIFF", "HAS_NOTE",
                  "HAS_STAGE", "IN_GROUP", "IN_MILESTONE", "IN_PIPELINE", "IN_PROJECT", "MEMBER_OF", "MENTIONS",
                  "MERGED", "OCCURRENCE_OF", "REVIEWER", "SCANS", "TRIGGERED"));
  EXPECT_THAT(Query(graph_, "SELECT DISTINCT coverage, failure_reason FROM gl_job"),
              ElementsAre("87.5\tscript_failure"));
  EXPECT_THAT(Query(graph_,
                    "SELECT v.state, v.severity, v.created_at, uuid FROM gl_vulnerability v "
                    "JOIN gl_vulnerability_occurrence o ON o.id = finding_id"),
              ElementsAre("unknown\thigh\t\\N\t00000000-0000-5000-8000-000000000001"));
  EXPECT_THAT(LakeRows(), testing::Each(testing::Not(HasSubstr("SECRET"))));
}

TEST_F(ImportTest, EveryFormOfOneExportIsTheSameImport) {
  Export project(7);
  Load({.files = {Full(project).Packed()}});
  const std::string folder = project.Unpacked(), edited = project.Unpacked(), both = project.Unpacked();
  const TempFolder repacked;
  Shell(folder,
        "mkdir -p uploads/1f && echo '{' > uploads/1f/project.json && echo junk > tree/project/._issues.ndjson");
  Shell(folder + "/..", "tar -cf '" + repacked / "dé jà.tar" + "' " + std::string(LastSegment(folder)));
  Shell(
      edited,
      R"(sed -i '1s/^/\xEF\xBB\xBF/; s/$/\r\n/' tree/project/* tree/project.json && echo null > tree/project/x.ndjson)");
  Shell(both, "cp " + project.Legacy() + "/project.json .");
  Shell(repacked.path(), "split -b 1000 --filter=gzip *.tar > members && head -c 512 /dev/zero >> members");
  for (const std::string& file :
       {project.Packed(), folder, repacked / "dé jà.tar", repacked / "members", edited, project.Legacy(), both}) {
    EXPECT_EQ(Import(lake_, graph_, {.files = {file}}).lake_rows_written, 0U) << file;
  }
}

TEST_F(ImportTest, ANewerExportUpdatesAndRemoves) {
  Export before(7), after(7);
  Load({.files = {Full(before).Unpacked()}});
  const std::string newer = after.Member(1, "ann").Issue(1, {{"title", "Renamed"}}).Issue(2).Unpacked();
  EXPECT_THAT(Load({.files = {newer}}).removed,
              testing::IsSupersetOf({testing::Pair("merge request", 1), testing::Pair("note", 4)}));
  EXPECT_THAT(Query(graph_,
                    "SELECT title FROM gl_work_item UNION ALL SELECT title FROM gl_merge_request UNION ALL "
                    "SELECT sha FROM gl_commit UNION ALL SELECT note FROM gl_note"),
              UnorderedElementsAre("Renamed", "Issue 2"));
  EXPECT_THAT(Query(graph_, "SELECT DISTINCT relationship_kind FROM gl_edge ORDER BY 1"),
              ElementsAre("AUTHORED", "CONTAINS", "IN_PROJECT", "MEMBER_OF"));
  EXPECT_THAT(Query(lake_, "SELECT count() FROM siphon_p_ci_builds"), ElementsAre("0"));
}

TEST_F(ImportTest, AGroupsLabelStaysUntilNoProjectHasIt) {
  const Json labelled = {{"label_links", {{{"label", {{"title", "shared"}, {"group_id", 5}}}}}}};
  const auto labels_after = [&](int project, const Json& issue) {
    Load({.files = {Export(project).Issue(1, issue).Unpacked()}, .path = "shop/" + std::to_string(project)});
    return Query(graph_, "SELECT title FROM gl_label");
  };
  labels_after(7, labelled);
  labels_after(8, labelled);
  EXPECT_THAT(labels_after(7, Json::object()), ElementsAre("shared"));
  EXPECT_THAT(labels_after(8, Json::object()), ElementsAre());
}

TEST_F(ImportTest, ExportsLinkToEachOtherInAnyOrder) {
  Export api(7), web(8);
  api.Member(1, "ann").Issue(1, {{"notes", List(Export::SystemNote("mentioned in merge request tools/web!2"))}});
  api.MergeRequest(1, {{"notes", List(Export::PushNote("shop/api"))}, {"author_id", 2}});
  web.Member(2, "bob").MergeRequest(
      2, {{"notes", List(Export::PushNote("tools/web"))}, {"description", "Fixes shop/api#1"}});
  Load({.files = {web.Unpacked()}});
  EXPECT_THAT(Edges("CLOSES"), IsEmpty());
  Load({.files = {api.Unpacked()}});
  EXPECT_THAT(Edges("CLOSES"), ElementsAre("Request 2 > Issue 1"));
  EXPECT_THAT(Edges("MENTIONS"), ElementsAre("Request 2 > Issue 1"));
  EXPECT_THAT(Query(graph_, "SELECT username FROM gl_user"), UnorderedElementsAre("ann", "bob"));

  for (const auto& commands :
       {std::vector<Lines>{{api.Unpacked()}, {web.Unpacked()}}, {{api.Unpacked(), web.Unpacked()}}}) {
    const TempDatabase lake(SharedServer().store()), graph(SharedServer().store());
    for (const Lines& files : commands) {
      Import(lake, graph, {.files = files});
      Index(lake, graph, {});
    }
    EXPECT_EQ(GraphRows(graph), GraphRows(graph_));
  }
}

TEST_F(ImportTest, AStubNeverOverwritesANamedUser) {
  const auto by = [](const char* name) {
    return Json{{"notes", List({{"note", "x"}, {"author_id", 1}, {"author", {{"name", name}}}})}};
  };
  Load({.files = {Export(7).Member(1, "ann").Issue(1, by("Ann")).Unpacked()}, .path = "shop/api"});
  Load({.files = {Export(8).Issue(1, by("Someone else")).Unpacked()}, .path = "shop/web"});
  EXPECT_THAT(Query(graph_, "SELECT username, name FROM gl_user"), ElementsAre("ann\tAnn"));
}

TEST_F(ImportTest, ThePathIsInferredOnlyWhereTheCluesAgree) {
  const Json branch = Export::SystemNote(
      "created branch [`x`](https://old.example.com/old/home/compare/main...x) to address this issue");
  const Json merge = {{"merge_request_diff",
                       {{"merge_request_diff_commits",
                         List({{"sha", "abcdef12"}, {"message", "Merge\n\nSee merge request up/stream!4"}})}}}};
  const Json push = {{"notes", List(Export::PushNote("shop/eu/api"))}};
  Json comment = Export::PushNote("not/this");
  comment["system"] = false;
  EXPECT_EQ(
      PathOf(Export(7).MergeRequest(1, push).MergeRequest(2, merge).Issue(1, {{"notes", List(comment)}}).Unpacked()),
      "shop/eu/api");
  EXPECT_EQ(PathOf(Export(7).MergeRequest(1, push).Unpacked(), "https://example.com/shop/"), "eu/api");
  EXPECT_EQ(PathOf(Export(7).MergeRequest(2, merge).Unpacked()), "up/stream");
  EXPECT_EQ(PathOf(Export(7).Issue(1, {{"notes", List(branch)}}).Unpacked()), "old/home");
  EXPECT_EQ(PathOf(Export(7).Issue(1).Packed("2024-05-01_10-20-123_shop_api_export.tar.gz")), "shop/api");
  EXPECT_THAT(PathOf(Export(7).Issue(1).Packed("2024-05-01_10-20-123_shop_my_api_export.tar.gz")), HasSubstr("--path"));
  EXPECT_THAT(PathOf(Export(7).MergeRequest(1, push).Issue(1, {{"notes", List(branch)}}).Unpacked()),
              AllOf(HasSubstr("old/home, shop/eu/api"), HasSubstr("--path")));
  const Json moved_in = {{"notes", {branch, Export::SystemNote("moved from old/home#3", "2024-03-01T00:00:00Z")}}};
  EXPECT_EQ(PathOf(Export(7).MergeRequest(1, push).Issue(1, moved_in).Unpacked()), "shop/eu/api");
  EXPECT_THAT(PathOf(Export(7).Issue(1, moved_in).Unpacked()), HasSubstr("--path"));
}

TEST_F(ImportTest, AGivenPathCanBePastedInSeveralForms) {
  Export project(7);
  project.Issue(1);
  for (const char* given :
       {"shop/api", "/shop/api/", "https://example.com/shop/api.git", "https://example.com/shop/api/-/issues"}) {
    EXPECT_EQ(Import(lake_, graph_, {.files = {project.Unpacked()}, .path = given}).projects.at(0).path, "shop/api");
  }
  EXPECT_THAT(ErrorFrom({.files = {project.Unpacked()}, .path = "api"}), HasSubstr("not a project's full path"));
}

TEST_F(ImportTest, AnotherInstanceAndContradictingIdsAreRefused) {
  Export project(7);
  Load({.files = {project.Member(1, "ann").Issue(1).Unpacked()},
        .path = "shop/api",
        .url = "https://GitLab.example.com:443/"});
  const Lines before = LakeRows();
  EXPECT_EQ(ErrorFrom({.files = {project.Unpacked()}, .url = "gitlab.example.com"}), "no error");
  EXPECT_THAT(ErrorFrom({.files = {project.Unpacked()}, .url = "https://other.example.com"}),
              HasSubstr("another GitLab instance"));
  EXPECT_THAT(ErrorFrom({.files = {project.Unpacked()}, .path = "shop/web"}),
              HasSubstr("project 7 is stored as shop/api"));
  EXPECT_THAT(ErrorFrom({.files = {Export(8).Issue(1).Unpacked()}, .path = "Shop/API"}),
              HasSubstr("is stored as project 7"));
  EXPECT_THAT(ErrorFrom({.files = {Export(7).Member(1, "bob").Issue(1).Unpacked()}}),
              HasSubstr("user 1 is stored as @ann"));
  EXPECT_THAT(ErrorFrom({.files = {Export(7).Member(2, "ann").Issue(1).Unpacked()}}),
              HasSubstr("@ann is stored as user 1"));
  EXPECT_EQ(LakeRows(), before);
}

TEST_F(ImportTest, AConfirmedRenameMovesEverythingAndOldNotesStillResolve) {
  Export api(7);
  api.MergeRequest(1, {{"notes", List(Export::PushNote("shop/api"))}});
  Load({.files = {api.Unpacked()}});
  Load({.files = {Export(8)
                      .Member(1, "ann")
                      .Issue(1, {{"notes", List(Export::SystemNote("mentioned in shop/api!1"))}})
                      .Unpacked()},
        .path = "docs/site"});
  Load({.files = {api.Member(1, "anne").Unpacked()}, .path = "tools/core", .renames_confirmed = true});
  EXPECT_THAT(Edges("MENTIONS"), ElementsAre("Request 1 > Issue 1"));
  EXPECT_THAT(Query(graph_, "SELECT full_path FROM gl_project UNION ALL SELECT username FROM gl_user"),
              UnorderedElementsAre("tools/core", "docs/site", "anne"));
  EXPECT_THAT(Query(graph_, "SELECT uniqExact(traversal_path) FROM merge('^gl_(merge_request|commit)$')"),
              ElementsAre("1"));
  EXPECT_EQ(Import(lake_, graph_, {.files = {api.Unpacked()}}).lake_rows_written, 0U);
}

TEST_F(ImportTest, ABadFileNamesItsPlaceAndCauseAndChangesNothing) {
  Export project(7), other(8);
  Load({.files = {Full(project).Unpacked()}});
  const Lines before = LakeRows();
  other.Issue(1).Issue(2).MergeRequest(1, {{"notes", List(Export::PushNote("shop/web"))}});
  const std::string issues = " tree/project/issues.ndjson";
  const std::vector<Lines> cases = {
      {"truncate -s -9" + issues, ".", "issues.ndjson in", "line 2", "not whole JSON"},
      {R"(sed -i '2s/"iid":2/"iid":"2"/')" + issues, ".", "line 2", "\"iid\" should be a whole number"},
      {R"(sed -i '2s/"iid":2/"iid":1/')" + issues, ".", "line 2", "issue 1 appears twice"},
      {R"(sed -i '2s/"project_id":8/"project_id":9/')" + issues, ".", "line 2", "belongs to project 9"},
      {"sed -i '1s/2024-01-01T/yesterday/'" + issues, ".", "line 1", "\"created_at\" should be a time"},
      {R"(sed -i '2s/Issue/\xE9/')" + issues, ".", "line 2", "not UTF-8"},
      {"echo '[1]' >>" + issues, ".", "line 3", "not an object"},
      {"rm tree/project.json", ".", "no tree/project.json"},
      {"true", "tree", "give the folder above"},
      {"true", "nothing.tar.gz", "nothing.tar.gz", "No such file"},
      {"echo hello > x", "x", "not a GitLab project export"},
      {"tar -czf x VERSION", "x", "neither tree/project.json nor project.json"},
      {"mkdir -p g/tree/groups && touch g/tree/groups/_all.ndjson", "g", "a group export"},
      {"mkdir copy && cp -r tree copy", ".", "holds several"},
      {"rm -r tree && echo '{\"name\": \"an npm package\"}' > project.json", ".", "has no \"visibility_level\""},
      {"rm -r tree && head -c 300 " + other.Legacy() + "/project.json > project.json", ".", "project.json in", "line 1",
       "not whole JSON"},
      {"tar -czf x tree && truncate -s -4 x", "x", "truncated or damaged"},
      {"tar -czf x tree && truncate -s 200 x", "x", "truncated or damaged"},
      {"tar -czf x tree && printf XXXX | dd of=x bs=1 conv=notrunc seek=$(($(stat -c%s x) - 8))", "x",
       "incorrect data check"},
      {"truncate -s 1100M z && tar -c z | gzip -1 > x", "x", "over 200 times its size"},
      {"truncate -s 1100M z && mkfifo x && { (tar -c z | gzip -1 > x) >/dev/null 2>&1 & }", "x",
       "over 200 times its size"},
      {"tar -cf x tree/project.json" + issues + " && truncate -s 1024 x", "x", "truncated or damaged"},
  };
  for (const Lines& bad : cases) {
    const std::string folder = other.Unpacked();
    Shell(folder, bad[0]);
    const std::string error = ErrorFrom({.files = {other.Unpacked(), folder + "/" + bad[1]}});
    for (std::size_t i = 2; i < bad.size(); ++i)
      EXPECT_THAT(error, AllOf(HasSubstr(bad[i]), HasSubstr("the store is as it was"))) << bad[0];
  }
  EXPECT_EQ(LakeRows(), before);
}

TEST_F(ImportTest, ALakeThatSiphonFillsIsRefused) {
  World world(lake_);
  world.Set("shop/api");
  world.Flush();
  EXPECT_THAT(ErrorFrom({.files = {Export(7).Issue(1).Unpacked()}, .path = "a/b"}),
              HasSubstr("filled by something other than weft"));
}

TEST_F(ImportTest, AnImportReplacesTheDemoAndTheDemoNeverJoinsRealProjects) {
  LoadDemo(lake_, graph_);
  Index(lake_, graph_, {});
  EXPECT_TRUE(Load({.files = {Export(1).Member(1, "ann").Issue(1).Unpacked()}, .path = "shop/api"}).replaced_demo);
  EXPECT_THAT(Query(graph_,
                    "SELECT full_path FROM gl_project UNION ALL SELECT username FROM gl_user UNION ALL SELECT sha FROM "
                    "gl_commit"),
              UnorderedElementsAre("shop/api", "ann"));
  EXPECT_THAT(ErrorOf([&] { LoadDemo(lake_, graph_); }), HasSubstr("holds real projects"));
}

TEST_F(ImportTest, ClosingLinksCountOnlyOnThisInstance) {
  Export project(7);
  project.Issue(1).Issue(2).Issue(3).Issue(4).MergeRequest(
      1, {{"description",
           "Closes https://git.example.com/shop/api/-/issues/1, https://git.example.com/shop/api/issues/2, "
           "https://hub.example.com/shop/api/issues/3 and #9"},
          {"merge_request_diff",
           {{"merge_request_diff_commits", List({{"sha", "abcdef12"}, {"message", "fix: api#4"}})}}}});
  Load({.files = {project.Unpacked()}, .path = "shop/api"});
  EXPECT_THAT(Edges("CLOSES"), UnorderedElementsAre("Request 1 > Issue 1", "Request 1 > Issue 4"));
  Load({.files = {project.Unpacked()}, .url = "https://git.example.com"});
  EXPECT_THAT(Edges("CLOSES"),
              UnorderedElementsAre("Request 1 > Issue 1", "Request 1 > Issue 2", "Request 1 > Issue 4"));
}

TEST_F(ImportTest, ClosingReferencesResolveAndWaitAsNotesDo) {
  Export api(7);
  api.MergeRequest(1, {{"description", "Closes web#1, web#2"}, {"updated_at", "2024-01-01T00:00:00Z"}});
  const auto unresolved = [&] {
    return Query(graph_, "SELECT reference, reason, wanted_path FROM unresolved_references ORDER BY 1");
  };
  Load({.files = {api.Unpacked()}, .path = "shop/api"});
  EXPECT_THAT(unresolved(), ElementsAre("web#1\tmissing_project\tshop/web", "web#2\tmissing_project\tshop/web"));
  Load({.files = {Export(8).Issue(1).Issue(2, {{"created_at", "2024-01-20T00:00:00Z"}}).Unpacked()},
        .path = "shop/web"});
  Load({.files = {api.Unpacked()}, .path = "tools/api", .renames_confirmed = true});
  EXPECT_THAT(Edges("CLOSES"), ElementsAre("Request 1 > Issue 1"));
  EXPECT_THAT(unresolved(), ElementsAre("web#2\tpath_reused\tshop/web"));
  Load({.files = {Export(9).Issue(1).Unpacked()}, .path = "tools/web"});
  EXPECT_THAT(Edges("CLOSES"), IsEmpty());
  EXPECT_THAT(unresolved(), testing::Contains(HasSubstr("web#1\tambiguous")));
}

TEST_F(ImportTest, ARenamedExportWithOldAndNewLinksMovesOnlyWhenConfirmed) {
  Export project(7);
  Load({.files = {project.MergeRequest(1, {{"notes", List(Export::PushNote("old/api"))}}).Unpacked()}});
  project.MergeRequest(2, {{"notes", List(Export::PushNote("new/api"))}});
  EXPECT_EQ(Load({.files = {project.Unpacked()}}).projects.at(0).path, "old/api");
  EXPECT_EQ(Load({.files = {project.Unpacked()}, .renames_confirmed = true}).projects.at(0).path, "new/api");
  EXPECT_THAT(Query(graph_, "SELECT full_path FROM gl_group"), ElementsAre("new"));
}

TEST_F(ImportTest, SlipsInTheOptionsAreRefused) {
  Export other(8);
  other.Issue(1);
  EXPECT_THAT(ErrorFrom({.files = {other.Unpacked()}, .path = "shop/web", .url = "https://example.com/shop/web"}),
              HasSubstr("the project's address"));
  Load({.files = {Export(7).Issue(1).Unpacked()}, .path = "shop/eu/api"});
  for (const char* path : {"shop/eu", "shop/eu/api/inner"}) {
    EXPECT_THAT(ErrorFrom({.files = {other.Unpacked()}, .path = path}), HasSubstr("both a project and a group"));
  }
  const TempDatabase second_lake(lake_.store);
  EXPECT_THAT(ErrorOf([&] { Import(second_lake, graph_, {.files = {other.Unpacked()}, .path = "a/b"}); }),
              HasSubstr("made from another lake"));
}

TEST(ClosingPattern, FollowsGitLabsDefault) {
  for (const auto& [text, wanted] : std::map<std::string, std::string>{{"Closes #1", "1"},
                                                                       {"fixes #1, #2 and #3; see #4", "1 2 3"},
                                                                       {"Resolving issues #1 #2", "1 2"},
                                                                       {"Implemented: a/b#7.", "a/b7"},
                                                                       {"Fix #1, Fixes #2\nclosed #3", "1 2 3"},
                                                                       {"prefixes #1", ""},
                                                                       {"CLOSES #1", ""},
                                                                       {"Closes\n#1", ""},
                                                                       {"Closes !1", ""},
                                                                       {"Closes #1a", ""},
                                                                       {"Closes the gap in #1", ""},
                                                                       {"fix fix #1", "1"}}) {
    Lines found;
    for (const ClosingReference& issue : FindClosingReferences(text))
      found.push_back(issue.path + std::to_string(issue.iid));
    EXPECT_EQ(Join(found, " "), wanted) << text;
  }
}

}  // namespace
}  // namespace weft
