// The built program, as a user runs it.

#include <filesystem>

#include "base/text.h"
#include "store/lease.h"
#include "support/exports.h"
#include "support/stores.h"

namespace weft {
namespace {

using Json = Export::Json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// `line` is for a shell in `folder`, where `weft` is the built program.
std::unique_ptr<Process> Start(const TempFolder& folder, const std::string& line, const std::string& input = "") {
  return std::make_unique<Process>(
      Lines{"sh", "-c", R"(cd "$0" && PATH="$1:$PATH" && )" + line, folder.path(), Built("")}, input);
}

class CliTest : public testing::Test {
 protected:
  std::string Out(const std::string& line, const std::string& input = "") {
    const Outcome outcome = Start(folder_, line, input)->Wait();
    EXPECT_EQ(outcome.status, 0) << line << "\n" << outcome.err;
    return outcome.out;
  }
  std::string Err(const std::string& line, int status = 1, const std::string& input = "") {
    const Outcome outcome = Start(folder_, line, input)->Wait();
    EXPECT_EQ(outcome.status, status) << line << "\n" << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("fix:"));
    return outcome.err;
  }

  TempFolder folder_;
};

TEST_F(CliTest, TheDemoShowsAnIssueAndItsSuggestionsWork) {
  WriteFile(folder_ / "config.xml", "not for the engine");
  const std::string shown = Out("weft demo --data 'my store'");
  EXPECT_THAT(shown,
              AllOf(HasSubstr("(CLOSES)"), HasSubstr("acme-support/helpdesk#1"), HasSubstr("acme/ops/incidents#14")));
  int tried = 0;
  for (const std::string_view line : Split(shown, '\n')) {
    if (!line.starts_with("  weft ") || line.find("YOUR_EXPORT") != std::string_view::npos) continue;
    EXPECT_THAT(Out(std::string(line)), Not(testing::IsEmpty()));
    ++tried;
  }
  EXPECT_EQ(tried, 4);
  EXPECT_EQ(Out("weft demo --data 'my store'"), shown);
}

TEST_F(CliTest, ARealExportsCommitAuthorsAreListedAndCanBeBound) {
  const std::string sample = SharedFile("samples/export-17.0-merge-requests/export.tar.gz");
  if (sample.empty()) GTEST_SKIP() << "../shared/samples is absent";
  Out("weft import " + ShellQuoted(sample));
  const Json before = Json::parse(Out("weft persons list --unresolved --json"))["unresolved"];
  ASSERT_EQ(before.size(), 6);
  EXPECT_EQ(before[0]["address"], "person6@example.com");
  EXPECT_EQ(before[2]["suggestion"], "@user8");
  Out("weft persons bind 'A name <Person6@example.com>' person3@example.com @user8");
  EXPECT_THAT(Out("weft show @user8"),
              testing::ContainsRegex("person3@example.com, person6@example.com\n +commits +65"));
  Out("weft import " + ShellQuoted(sample));
  EXPECT_THAT(Out("weft persons list --unresolved"), AllOf(Not(HasSubstr("person6@")), HasSubstr("65 of 114")));
  EXPECT_THAT(Err("weft persons bind a@example.com @nobody"), HasSubstr("@nobody"));
}

TEST_F(CliTest, ShowTakesReferencesAsPeopleWriteThem) {
  Out("weft demo");
  const Json request = Json::parse(Out("weft show --json 'acme/shop/api!4'"));
  const std::string commit = request["groups"][1]["links"][0]["node"]["reference"];
  EXPECT_THAT(Out("weft show 'api!4'"), testing::ContainsRegex("Shipped by.*acme/shop/api:deployment:[0-9]"));
  const std::string sha = commit.substr(commit.find('@') + 1);
  for (const auto& [typed, meant] : std::map<std::string, std::string>{
           {" ACME/shop/api#6 ", "acme/shop/api#6"},
           {"api#6", "acme/shop/api#6"},
           {"(`shop/api #6` (closed)).", "acme/shop/api#6"},
           {"“api\\!4”\u00A0", "acme/shop/api!4"},
           {"see [this](https://example.com/acme/shop/api/-/issues/6).", "acme/shop/api#6"},
           {"gitlab.example.com/acme/shop/api/-/issues/6#note_1", "acme/shop/api#6"},
           {"git@example.com:acme/shop/api.git", "acme/shop/api"},
           {"https://example.com/acme/shop/api.git", "acme/shop/api"},
           {"#7", "acme/shop/web#7"},
           {"https://example.com/acme/shop/api/-/merge_requests/4/diffs?x=1#note_2", "acme/shop/api!4"},
           {"@" + sha.substr(0, 7), commit},
           {"api@" + sha, commit},
           {"@Lead", "@lead"},
           {"api:Pipeline:2", "acme/shop/api:pipeline:2"},
           {"acme/shop/web:label:bug", "acme/shop/web:label:bug"},
           {"runner:1", "runner:1"},
           {"acme", "acme"},
           {"acme/shop/web/", "acme/shop/web"}}) {
    EXPECT_EQ(Json::parse(Out("weft --json show " + ShellQuoted(typed)))["node"]["reference"], meant) << typed;
  }
  EXPECT_THAT(Err("weft show '#1'"), AllOf(HasSubstr("fits 4 nodes"), HasSubstr("acme/shop/web#1")));
  EXPECT_THAT(Err("weft show 'acme/shop/apo#1'"), HasSubstr("the nearest is acme/shop/api"));
  EXPECT_THAT(Err("weft show my.group/api/-/issues/6"), HasSubstr("no project or group is at my.group/api"));
  EXPECT_THAT(Err("weft show 'api#6 and api#5'"), HasSubstr("is not a reference"));
  EXPECT_THAT(Err("weft show 'acme/shop/api#99'"), HasSubstr("not in the graph"));
  EXPECT_THAT(Err("weft show \"' OR 1 --\""), HasSubstr("is not a reference"));
  EXPECT_THAT(Out("weft show acme/shop/api --limit 2"), HasSubstr("more; --limit 0 shows all"));
}

TEST_F(CliTest, AnImportNamesMissingProjectsAndTitlesStayText) {
  Export project(7);
  Json novel = Export::SystemNote("did something new");
  novel["system_note_metadata"] = {{"action", "summoned"}};
  project.Issue(1, {{"title", "a\x1B[2J\xC2\x9B\nb"},
                    {"confidential", true},
                    {"notes",
                     {Export::SystemNote("mentioned in web#1"), Export::SystemNote("mentioned in web!2"),
                      Export::SystemNote("mentioned in docs/site#1"), novel}}});
  const std::string import = "weft import " + project.Packed();
  EXPECT_THAT(Out(import + " --path shop/api"), testing::EndsWith("not imported:\n  shop/web   2\n  docs/site  1\n"));
  EXPECT_THAT(Out(import), HasSubstr("Nothing changed"));
  EXPECT_THAT(Err(import + " --path shop/web", 3), HasSubstr("--rename"));
  EXPECT_THAT(Out("weft show 'shop/api#1'"),
              AllOf(HasSubstr("a [2J  b\n"), HasSubstr("CONFIDENTIAL"), HasSubstr("the project shop/web is not")));
  const Json status = Json::parse(Out("weft status --json"));
  EXPECT_EQ(status["unresolved"], Json({{"missing_project", 3}}));
  EXPECT_EQ(status["unknown_actions"], Json({{"summoned", 1}}));
  EXPECT_THAT(Out("weft status --unresolved"),
              testing::ContainsRegex("shop/api#1 +web!2 +MENTIONS +note [0-9]+ +missing_project"));
}

TEST_F(CliTest, AReaderThatLeavesEarlyIsNoError) {
  EXPECT_EQ(
      Out("{ weft migrate >/dev/null; weft sql 'SELECT * FROM numbers(1000000)' 2>errors | head -1; cat errors; }"),
      "0\n");
}

TEST_F(CliTest, EndlessInputIsRefused) {
  Out("weft migrate");
  EXPECT_THAT(Err("weft sql - </dev/zero"), HasSubstr("over 64 MiB"));
  EXPECT_THAT(Err("weft persons import /dev/zero"), HasSubstr("over 64 MiB"));
}

TEST_F(CliTest, AnExportCanComeThroughAPipe) {
  Export project(7);
  project.Issue(1, {{"created_at", "2024-01-01 10:00:00+02:00"}});
  Out("tar -cz -C " + project.Unpacked() + " . | weft import - --path shop/api");
  EXPECT_EQ(Out("weft sql 'SELECT created_at FROM gl_work_item'"), "2024-01-01 08:00:00\n");
}

TEST_F(CliTest, SqlSeesLiveRowsInAnyFormatOnBothStores) {
  const TempDatabase graph(SharedServer().store());
  for (const std::string& weft :
       Lines{"weft", "weft --graph-db " + graph.name + " --clickhouse " + SharedServer().url()}) {
    EXPECT_THAT(Out(weft + " migrate"), HasSubstr("Created"));
    EXPECT_THAT(Out(weft + " migrate"), HasSubstr("up to date"));
    Out(weft + " sql \"INSERT INTO gl_user (id, name) VALUES (1, 'old'), (2, 'gone')\"", "(3, 'from standard input')");
    Out(weft + " sql -", "INSERT INTO gl_user (id, name, _deleted) VALUES (1, 'new', 0), (2, '', 1);\n");
    EXPECT_EQ(Out(weft + " sql 'SELECT id, name FROM gl_user' --format CSVWithNames"), "\"id\",\"name\"\n1,\"new\"\n");
    EXPECT_EQ(Out(weft + " sql 'SELECT name FROM gl_user' --json"), "{\"name\":\"new\"}\n");
    EXPECT_EQ(Json::parse(Out(weft + " sql 'SELECT * FROM numbers(70000)' --format JSONCompact"))["rows"], 70000);
    EXPECT_THAT(Err(weft + " sql 'SELECT nothing'"), HasSubstr("UNKNOWN_IDENTIFIER"));
  }
}

TEST_F(CliTest, SchemaNeedsNoStoreAndANewerStoreIsRefused) {
  EXPECT_THAT(Out("weft schema"), AllOf(HasSubstr("gl_deployment"), HasSubstr("DEPLOYED_TO")));
  EXPECT_THAT(Out("weft schema deployment"), AllOf(HasSubstr("environment_id"), HasSubstr("IN_ENVIRONMENT")));
  EXPECT_EQ(Json::parse(Out("weft schema --json"))["edges"][0]["kind"], "ADDS_COMMIT");
  EXPECT_THAT(Err("weft schema Deploymnt"), HasSubstr("the nearest, Deployment"));
  Out("weft migrate && weft sql 'INSERT INTO schema_versions (version) SELECT 9999'");
  for (const char* command : {"weft demo", "weft status", "weft cleanup"}) {
    EXPECT_THAT(Err(command, 3), HasSubstr("schema version 9999"));
  }
}

TEST_F(CliTest, NotesParseAnswersEachLineAndNamesABadOne) {
  const std::string good = R"({"action": null, "body": "closed via commit a/b@abcdef12"})";
  EXPECT_EQ(Out("weft notes parse", "\xEF\xBB\xBF" + good + "\r\n\n" + R"({"action": "label", "body": "x", "why": 1})"),
            "{\"refs\": [{\"kind\": \"commit\", \"path\": \"a/b\", \"id\": \"abcdef12\"}]}\n{\"refs\": []}\n");
  EXPECT_THAT(Err("weft notes parse", 1, good + "\n{\"text\": \"x\"}"),
              AllOf(HasSubstr("line 2"), HasSubstr("no \"body\"")));
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

TEST_F(CliTest, AFlagBeatsTheEnvironmentWhichBeatsTheFile) {
  WriteFile(folder_ / "w.yaml",
            "\xEF\xBB\xBF"
            "data: file\r\nhandlers:\r\n  entity-handler:\r\n    partition_overrides: {SystemNote: 2}\r\n");
  EXPECT_THAT(Err("weft status --config w.yaml"), HasSubstr("no store at file"));
  EXPECT_THAT(Err("WEFT_CONFIG=w.yaml WEFT_DATA=environment weft status"), HasSubstr("no store at environment"));
  EXPECT_THAT(Err("WEFT_DATA=environment weft --config w.yaml status --data flag"), HasSubstr("no store at flag"));
  EXPECT_THAT(Err("WEFT_CLICKHOUSE__URL=nonsense weft status --data flag"), HasSubstr("no store at flag"));
}

TEST_F(CliTest, ASettingSwitchesStoredEdgesOffAndOn) {
  const std::string count =
      " weft index >&2 && weft sql \"SELECT count() > 0 FROM gl_edge WHERE has(link_types, 'mention')\"";
  Out("weft demo");
  EXPECT_EQ(Out("WEFT_SYSTEM_NOTES__ACTIONS__CROSS_REFERENCE=off" + count), "0\n");
  EXPECT_EQ(Out("WEFT_HANDLERS__ENTITY_HANDLER__BATCH_SIZE_OVERRIDES__SYSTEMNOTE=100" + count), "1\n");
}

TEST_F(CliTest, MistakesNameTheirCauseAndCreateNothing) {
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"weft", "no command"},
           {"weft improt x", "`weft import`"},
           {"weft show", "REF is required"},
           {"weft index --onyl Note", "unexpected argument \"--onyl\""},
           {"weft index", "no store at .weft"},
           {"weft show a/b", "no store at .weft"},
           {"WEFT_GRAHP_DB=x weft status", "nearest known one, \"graph_db\""},
           {"echo 'system_notes: {mod: body}' | weft status --config /dev/stdin", "\"system_notes.mode\""},
           {"echo 'a: [' | weft status --config /dev/stdin", "line 2"},
           {"weft status --config none", "missing"},
           {"WEFT_SYSTEM_NOTES__MODE=c weft demo", "one of auto, metadata, body"},
           {"WEFT_HANDLERS__ENTITY_HANDLER__SYSTEM_NOTES_RESOLVE_LOOKUP_BATCH_SIZE=0 weft index", "1 or more"},
           {"weft migrate --graph-db lake", "another database"}}) {
    EXPECT_THAT(Err(line), HasSubstr(cause)) << line;
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
}

TEST_F(CliTest, VerifyFailsOnDamageUntilItIsRepaired) {
  Out("weft demo");
  EXPECT_THAT(Out("weft verify"), HasSubstr("equals a rebuild"));
  Out("weft sql \"INSERT INTO gl_user (id, name) VALUES (1, 'edited')\"");
  EXPECT_THAT(Err("weft verify"), HasSubstr("differs from a rebuild in 1 row"));
  EXPECT_THAT(Out("weft verify --repair"),
              AllOf(HasSubstr("gl_user: 1 altered\n  id=1\n"), HasSubstr("1 row written")));
  EXPECT_THAT(
      Out("weft reindex --since '2020-01-01 10:00:00' && weft reindex --only User && weft cleanup && weft verify"),
      AllOf(HasSubstr("0 rows written"), HasSubstr("dead rows"), HasSubstr("equals a rebuild")));
  EXPECT_THAT(Out("weft status"), testing::ContainsRegex("acme +current"));
  EXPECT_THAT(Out("weft status --namespace 5"), HasSubstr("not indexed: "));
}

// The statements of GitLab's runbook for operators, on a server.
TEST_F(CliTest, TheRunbooksSqlWorksAsWritten) {
  const TempDatabase lake(SharedServer().store()), graph(SharedServer().store());
  const std::string weft =
      "weft --lake-db " + lake.name + " --graph-db " + graph.name + " --clickhouse " + SharedServer().url();
  Out(weft + " demo");
  const Lines whole = GraphRows(graph);
  const std::string prefix =
      Query(graph, "SELECT 'ns.' || toString(id) || '.' FROM gl_group WHERE full_path = 'acme'").at(0);
  const auto mends = [&](const std::string& damage, const Lines& statements) {
    graph.store.Execute(ReplaceAll(damage, "<db>", graph.name) + " SETTINGS mutations_sync = 1");
    for (const std::string& statement : statements)
      graph.store.Execute(ReplaceAll(ReplaceAll(statement, "<db>", graph.name), "<ns>", prefix));
    while (!Query(graph, "SELECT 1 FROM system.mutations WHERE NOT is_done").empty()) continue;
    Out(weft + " index");
    EXPECT_EQ(GraphRows(graph), whole) << statements.front();
  };
  const std::string no_project = "ALTER TABLE <db>.gl_project DELETE WHERE name = 'api'";
  mends(no_project, {"ALTER TABLE `<db>`.checkpoint DELETE WHERE key LIKE '<ns>%';"});
  mends(no_project, {"ALTER TABLE `<db>`.checkpoint DELETE WHERE key = '<ns>Project';"});
  mends("ALTER TABLE <db>.gl_user DELETE WHERE 1", {"ALTER TABLE `<db>`.checkpoint DELETE WHERE key LIKE 'global.%';"});
  mends(no_project, {"INSERT INTO `<db>`.checkpoint (key, watermark, cursor_values, _version, _deleted) "
                     "VALUES ('<ns>Project', '2026-01-01T00:00:00', '', now64(), false);",
                     "OPTIMIZE TABLE `<db>`.gl_project FINAL CLEANUP;"});
  mends(no_project,
        Query(graph,
              "SELECT 'TRUNCATE TABLE `<db>`.' || name || ';' FROM system.tables WHERE database = currentDatabase()"));
}

TEST_F(CliTest, AnEmbeddedStoreSurvivesKillsAndDoesNotGrowWithShortCommands) {
  for (const char* seconds : {"0.2", "0.35", "0.5", "0.7"})
    Out(std::string("timeout -s KILL ") + seconds + " weft demo; true");
  Out("weft demo && weft verify");
  const std::string parts = "find .weft -type d -name 'all_*' | wc -l";
  const int before = std::stoi(Out(parts));
  Out("for i in $(seq 40); do weft index --only User || exit; done");
  EXPECT_LT(std::stoi(Out(parts)), before + 15);
}

TEST_F(CliTest, ASecondWriterWaitsAndThenExitsWithTwo) {
  const TempDatabase graph(SharedServer().store());
  const Lease lease(graph);
  Out("weft migrate");
  const auto on_server =
      Start(folder_, "weft migrate --graph-db " + graph.name + " --clickhouse " + SharedServer().url());
  EXPECT_THAT(Err("flock .weft/weft.lock weft migrate", 2), HasSubstr("is busy"));
  EXPECT_EQ(on_server->Wait().status, 2);
}

}  // namespace
}  // namespace weft
