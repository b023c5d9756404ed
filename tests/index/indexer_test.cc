#include "index/indexer.h"

#include "index/cleanup.h"
#include "lake/writer.h"
#include "query/progress.h"
#include "query/status.h"
#include "store/http_store.h"
#include "support/declared_activity.h"
#include "support/faulty_store.h"
#include "support/indexed_world.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class IndexerTest : public IndexedWorld {};

// Enough notes that the engine sifts them by action. Each third note is a mention, by its metadata or for want of any.
TEST_P(IndexerTest, ManyNotesGiveTheSameEdgesInMemoryAndThroughFilesAndDamageAmongThemIsFound) {
  world_.Flush();
  CreateLakeTables(lake_, {"siphon_system_note_metadata"});
  store_.Execute(
      {"INSERT INTO {} (id, system, noteable_type, noteable_id, project_id, note) SELECT number, true, 'Issue', {}, "
       "{}, "
       "'mentioned in commit ' || lower(hex(MD5(toString(number)))) FROM numbers(3000, 90000)",
       {lake_.Table("siphon_notes"), world_.IdOf("shop/api#1"), world_.IdOf("shop/api")}});
  store_.Execute(
      {"INSERT INTO {} (id, note_id, action) SELECT number, number, if(number % 3 = 0, 'cross_reference', 'label') "
       "FROM numbers(3000, 90000) WHERE number % 9 != 0",
       {lake_.Table("siphon_system_note_metadata")}});
  Pass({.paging = {{"SystemNote", {.batch_size = 20'000}}}});
  EXPECT_THAT(
      Query(graph_,
            "SELECT count() FROM gl_commit JOIN gl_edge ON id = source_id WHERE sha IN (SELECT "
            "lower(hex(MD5(toString(3 * number)))) FROM numbers(1000, 30000)) UNION ALL SELECT count() FROM gl_commit"),
      ElementsAre("30000", "30000"));
  ExpectRebuildEqual();
  Run("ALTER TABLE {} UPDATE title = 'x' WHERE startsWith(sha, '00') SETTINGS mutations_sync = 1", "gl_commit");
  const std::uint64_t damaged = std::stoull(Query(graph_, "SELECT count() FROM gl_commit WHERE title = 'x'").at(0));
  EXPECT_GT(damaged, 50U);
  EXPECT_EQ(Pass({.depth = Depth::kRebuild}), damaged);
  ExpectRebuildEqual();
}

TEST_P(IndexerTest, PipelinesAndNamespacesCanBeIndexedOneAtATime) {
  Pass({.only = {"systemnote"}, .root = 1, .overlap = 0});
  EXPECT_THAT(Query(graph_, "SELECT relationship_kind FROM gl_edge UNION ALL SELECT title FROM gl_work_item"),
              ElementsAre("MENTIONS"));
  Pass({.root = 2, .overlap = 0});
  EXPECT_THAT(Query(graph_, "SELECT full_path FROM gl_project"), ElementsAre("tools/ci"));
  Pass();
  world_.Delete("tools/ci!1");
  world_.Set("shop/api#2");
  Pass({.root = 2, .overlap = 0});
  EXPECT_THAT(Query(graph_, "SELECT title FROM gl_merge_request UNION ALL SELECT title FROM gl_work_item"),
              ElementsAre("shop/api#1"));
  Pass();
  ExpectRebuildEqual();
  EXPECT_THAT(ErrorOf([&] { Pass({.only = {"Issue"}}); }), HasSubstr("no pipeline is named \"Issue\""));
  EXPECT_THAT(ErrorOf([&] { Pass({.root = 77}); }), HasSubstr("the namespace 77 is not enabled"));
}

TEST_P(IndexerTest, LosingTheEnrolmentTableErasesNothing) {
  Pass();
  const Lines rows = GraphRows(graph_);
  store_.Execute("DROP TABLE " + lake_.Table("siphon_knowledge_graph_enabled_namespaces"));
  EXPECT_EQ(Pass(), 0U);
  EXPECT_EQ(GraphRows(graph_), rows);
}

TEST_P(IndexerTest, ALakeWithoutSomeTablesAndColumnsIsIndexedAsFarAsItGoes) {
  world_.Flush();
  const std::string items = lake_.Table("work_items");
  store_.Execute(
      {"ALTER TABLE {} DROP COLUMN state_id, DROP COLUMN closed_by_id, ADD COLUMN novel Tuple(UUID)", {items}});
  store_.Execute({"CREATE TABLE {} ENGINE = Memory AS SELECT 1 AS project_id", {lake_.Table("siphon_labels")}});
  Pass();
  const LakeGaps gaps = FindGaps(lake_);
  EXPECT_THAT(gaps.tables, testing::Contains("siphon_merge_request_metrics"));
  EXPECT_THAT(gaps.columns.at("work_items"), ElementsAre("closed_by_id", "state_id"));
  EXPECT_THAT(gaps.unreadable, ElementsAre("siphon_labels"));
  EXPECT_THAT(Query(graph_, "SELECT state FROM gl_work_item"), ElementsAre("opened"));
  EXPECT_THAT(Query(graph_, "SELECT count() FROM gl_edge WHERE relationship_kind = 'MENTIONS'"), ElementsAre("1"));

  // No row has a new version, and yet each has changed.
  store_.Execute({"ALTER TABLE {} ADD COLUMN state_id Int32 DEFAULT 2", {items}});
  Pass();
  EXPECT_THAT(Query(graph_, "SELECT state FROM gl_work_item"), ElementsAre("closed"));
  store_.Execute("DROP TABLE " + lake_.Table("project_namespace_traversal_paths"));
  EXPECT_THAT(ErrorOf([&] { Pass({.depth = Depth::kRebuild}); }), HasSubstr("no readable table project_namespace"));
}

TEST_P(IndexerTest, AnEndThatOnlyChangesLeavesItsEdgesUnread) {
  world_.Set("shop/api#1", {{"author_id", "@ann"}});
  world_.Set("shop/api#2", {{"author_id", "@bob"}});
  Pass();
  const auto edge_writes = [&](const char* user) {
    world_.Set(user, {{"name", "Changed"}});
    world_.Flush();
    FaultyStore counting(store_, {.count = 0, .only_with = "gl_edge` ("});
    Index({counting, lake_.name}, {counting, graph_.name}, {.overlap = 0});
    return counting.calls();
  };
  EXPECT_EQ(edge_writes("@ann"), 0);
  EXPECT_EQ(edge_writes("@bob"), 1) << "an arrival";
  EXPECT_EQ(edge_writes("@bob"), 0);
  ExpectRebuildEqual();
}

TEST_P(IndexerTest, TheLakeCanBeInAnotherStore) {
  const TempDatabase elsewhere(StoreOf(GetParam() == Backend::kServer ? Backend::kEmbedded : Backend::kServer));
  for (const char* title : {"first", "second"}) {
    world_.Set("shop/api#1", {{"title", title}, {"author_id", title[0] == 'f' ? 1 : 2}});
    Pass();
    Index(lake_, elsewhere, {});
    EXPECT_EQ(GraphRows(elsewhere), GraphRows(graph_));
  }
}

TEST_P(IndexerTest, UnknownActionsAndWordingsAreCountedByAction) {
  for (const char* action : {"summoned", "summoned", "moved", "label"}) {
    world_.Note({{"on", "shop/api#1"}, {"action", action}, {"body", "did something new"}});
  }
  Pass();
  EXPECT_THAT(report_.drift.unknown_actions, ElementsAre(Pair("summoned", 2)));
  EXPECT_THAT(report_.drift.unknown_wordings, ElementsAre(Pair("moved", 1)));
}

TEST_P(IndexerTest, VerifyNamesEachKindOfDamageWithoutWritingAndARebuildMendsIt) {
  const IndexOptions verify{.depth = Depth::kVerify};
  Pass();
  Pass(verify);
  EXPECT_THAT(report_.discrepancies, ElementsAre());
  Run("ALTER TABLE {} DELETE WHERE relationship_kind = 'MENTIONS' SETTINGS mutations_sync = 1", "gl_edge");
  Run("ALTER TABLE {} UPDATE title = 'edited' WHERE 1 SETTINGS mutations_sync = 1", "gl_work_item");
  Run("INSERT INTO {} (traversal_path, relationship_kind, source_kind, source_id, target_kind, target_id) VALUES "
      "('1/1/5001/', 'CLOSED', 'User', 1, 'WorkItem', 1), ('1/1/5001/', 'LIKES', 'User', 1, 'WorkItem', 1)",
      "gl_edge");
  Run("INSERT INTO {} (id) VALUES (77)", "gl_note");
  const Lines damaged = GraphRows(graph_), checkpoints = Query(graph_, "SELECT * FROM checkpoint ORDER BY key");
  Pass(verify);
  Lines found;
  for (const auto& [what, discrepancy] : report_.discrepancies)
    found.push_back(what.first + " " + what.second + " " + discrepancy.examples.at(0));
  EXPECT_THAT(
      found,
      ElementsAre("CLOSED extra User 1 > WorkItem 1 in 1/1/5001/", "LIKES extra User 1 > WorkItem 1 in 1/1/5001/",
                  "MENTIONS missing MergeRequest 1 > WorkItem 1 in 1/1/5001/", "gl_note extra traversal_path=0/ id=77",
                  "gl_work_item altered traversal_path=1/1/5001/ id=1"));
  EXPECT_EQ(GraphRows(graph_), damaged);
  EXPECT_EQ(Query(graph_, "SELECT * FROM checkpoint ORDER BY key"), checkpoints);
  EXPECT_EQ(Pass({.depth = Depth::kRebuild}), 5U);
  ExpectRebuildEqual();
}

TEST_P(IndexerTest, ADisabledNamespaceGoesThirtyDaysAfterItsTombstoneAndCanComeBack) {
  const char* enrolments = "siphon_knowledge_graph_enabled_namespaces";
  const auto enrol = [&](int days_ago, bool deleted) {
    store_.Execute({"TRUNCATE TABLE {}", {lake_.Table(enrolments)}});
    store_.Execute(
        {"INSERT INTO {} (id, root_namespace_id, _siphon_replicated_at, _siphon_deleted) SELECT n, n, now64(6) - "
         "INTERVAL {} DAY, "
         "n = 2 AND {} FROM values('n Int64', 1, 2)",
         {lake_.Table(enrolments), days_ago, deleted}});
    Pass();
    return Query(graph_, "SELECT count() FROM gl_merge_request").at(0) + " " +
           Query(graph_, "SELECT count() FROM namespace_deletion_schedule").at(0);
  };
  Pass();
  const Lines whole = GraphRows(graph_);
  EXPECT_EQ(enrol(29, true), "1 1");
  EXPECT_THAT(ReadProgress(lake_, graph_, 2).namespaces.at(0).problem, HasSubstr("has no live row for it"));
  EXPECT_EQ(enrol(40, false), "1 0");
  EXPECT_EQ(enrol(31, true), "0 1");
  EXPECT_THAT(report_.purged, ElementsAre(2));
  ExpectRebuildEqual();
  EXPECT_EQ(enrol(40, false), "1 0");
  Cleanup(graph_);
  EXPECT_EQ(GraphRows(graph_), whole);

  // The date is the graph's own once recorded, and with no tombstone there is none.
  enrol(29, true);
  store_.Execute({"TRUNCATE TABLE {}", {lake_.Table(enrolments)}});
  Run("INSERT INTO {} (namespace_id, scheduled_deletion_date) VALUES (2, '2020-01-01')", "namespace_deletion_schedule");
  Pass({.overlap = 0, .grace = 0});
  EXPECT_THAT(Query(graph_, "SELECT full_path FROM gl_project"), ElementsAre("shop/api"));
}

TEST_P(IndexerTest, ATopLevelGroupThatBecomesASubgroupLeavesNothingBehind) {
  Pass();
  world_.Move("tools/", "shop/tools", true);
  Pass();
  EXPECT_THAT(Query(graph_, "SELECT full_path FROM gl_project ORDER BY 1"), ElementsAre("shop/api", "shop/tools/ci"));
  EXPECT_THAT(ReadProgress(lake_, graph_, 2).namespaces.at(0).problem, HasSubstr("its path is 1/1/2/"));
  ExpectRebuildEqual();
}

TEST_P(IndexerTest, CleanupRemovesDeadRowsAndNothingComesBack) {
  Pass();
  world_.Delete("tools/ci!1");
  Pass();
  const Lines live = GraphRows(graph_);
  Run("CREATE TABLE {} ENGINE = Memory AS SELECT 1 AS n", "not_ours");
  EXPECT_GT(Cleanup(graph_).at("gl_edge"), 0U);
  EXPECT_EQ(store_.SelectInt({"SELECT count() FROM {}", {graph_.Table("gl_merge_request")}}), 0);
  EXPECT_THAT(Cleanup(graph_), ElementsAre());
  EXPECT_EQ(Pass({}), 0U);
  EXPECT_EQ(GraphRows(graph_), live);
}

TEST_P(IndexerTest, ProgressShowsWhatIsBehindAndWhatHasNoPlace) {
  Pass();
  world_.Put("work_items", {{"id", 9}, {"project_id", 404}});
  world_.Flush();
  const IndexingProgress progress = ReadProgress(lake_, graph_, std::nullopt);
  Lines behind;
  for (const PipelineProgress& pipeline : progress.namespaces.at(1).pipelines) {
    if (pipeline.state != "current" && pipeline.state != "no data")
      behind.push_back(pipeline.pipeline + (pipeline.lag > 0 ? "" : " without lag"));
  }
  EXPECT_THAT(behind, ElementsAre("Note", "SystemNote", "WorkItem"));
  EXPECT_THAT(progress.unplaced, ElementsAre(Pair("WorkItem", 1)));
}

// The note is ahead of the pass's window, as when it lands while the pass runs.
TEST_P(IndexerTest, AWitnessThatSplitsAFamilyReachesTheEdgesOfUnchangedOwners) {
  const auto mention = [&](const char* on, const std::string& sha) {
    world_.Set(on);
    world_.Note({{"on", on}, {"body", "mentioned in commit " + sha}});
  };
  mention("shop/api#2", "abcdef12aa");
  mention("shop/api#3", "abcdef1");
  mention("shop/api#4", "abcdef12aa");
  Pass();
  mention("shop/api#4", "abcdef12aa");
  world_.Flush();
  store_.Execute(
      {"INSERT INTO {} (id, system, noteable_type, commit_id, project_id, note, _siphon_watermark) VALUES "
       "(9000, true, 'Commit', 'abcdef13bb', {}, 'mentioned in issue #1', '2020-01-01')",
       {lake_.Table("siphon_notes"), world_.IdOf("shop/api")}});
  Pass();
  EXPECT_THAT(Query(graph_, "SELECT reference, reason FROM unresolved_references"), ElementsAre("abcdef1\tambiguous"));
  ExpectRebuildEqual();
}

TEST_P(IndexerTest, MetadataThatIsMergedAwayStillLeadsToItsNote) {
  const TempDatabase lake(store_);
  World world(lake, 0, World::Layout::kByKey);
  for (const char* name : {"shop/api#1", "shop/api!1"}) world.Set(name);
  world.Note({{"id", 5}, {"on", "shop/api#1"}, {"action", "label"}, {"body", "mentioned in merge request !1"}});
  const auto mentions = [&] {
    world.Flush();
    store_.Execute({"OPTIMIZE TABLE {} FINAL", {lake.Table("siphon_system_note_metadata")}});
    Index(lake, graph_, {.overlap = 0});
    return Query(graph_, "SELECT count() FROM gl_edge WHERE relationship_kind = 'MENTIONS'").at(0);
  };
  EXPECT_EQ(mentions(), "0");
  world.Erase("siphon_system_note_metadata", 5);
  EXPECT_EQ(mentions(), "1");
}

TEST_P(IndexerTest, EdgesGoWithATableThatVanishesAndReturnWithIt) {
  const auto mentions = [&] {
    Pass();
    return Query(graph_, "SELECT count() FROM gl_edge WHERE relationship_kind = 'MENTIONS'").at(0);
  };
  EXPECT_EQ(mentions(), "1");
  store_.Execute({"RENAME TABLE {} TO {}", {lake_.Table("siphon_notes"), lake_.Table("aside")}});
  EXPECT_EQ(mentions(), "0");
  store_.Execute({"RENAME TABLE {1} TO {0}", {lake_.Table("siphon_notes"), lake_.Table("aside")}});
  EXPECT_EQ(mentions(), "1");
}

TEST_P(IndexerTest, ValuesThatClickHouseCannotShowStopNothing) {
  world_.Flush();
  store_.Execute(
      {"INSERT INTO {} (id, iid, target_project_id, state_id, merge_commit_sha, created_at) "
       "SELECT 5, 5, 1, 3, unhex('FFFE0102'), fromUnixTimestamp64Micro(600000000000000000)",
       {lake_.Table("merge_requests")}});
  LakeWriter writer(lake_);
  writer.Add("work_items", {{"id", 5}, {"project_id", 1}, {"due_date", 2'000'000 * kDay}});
  writer.Replace("work_items", "id = 5");
  Pass();
  EXPECT_THAT(Query(graph_, "SELECT due_date FROM gl_work_item WHERE id = 5"), ElementsAre("\\N"));
  EXPECT_THAT(Query(graph_,
                    "SELECT sha, m.created_at FROM gl_merge_request m JOIN gl_commit c ON c.id = merged_commit_id "
                    "WHERE (m.id, c.id) IN (SELECT source_id, target_id FROM gl_edge)"),
              ElementsAre("fffe0102\t\\N"));
}

TEST_P(IndexerTest, AWriteEqualToAnEarlierOneIsNotDeduplicatedAway) {
  Pass();
  for (const char* table : {"gl_edge", "gl_merge_request", "namespaces"})
    Run("ALTER TABLE {} MODIFY SETTING non_replicated_deduplication_window = 100", table);
  for (int round = 0; round < 2; ++round) {
    world_.Delete("tools/ci!1");
    Pass();
    world_.Set("tools/ci!1");
    Pass();
  }
  ExpectRebuildEqual();
}

TEST_P(IndexerTest, AThousandNamespacesShareTheQueriesAndWritesOfTwo) {
  const auto calls = [&] {
    world_.Flush();
    const TempDatabase graph(store_);
    FaultyStore counting(store_, {.count = 0});
    for (int pass = 0; pass < 2; ++pass) Index({counting, lake_.name}, {counting, graph.name}, {.overlap = 0});
    return std::pair(counting.calls(), Query(graph, "SELECT count() FROM gl_group").at(0));
  };
  const int few = calls().first;
  const std::string groups = "toInt64(number) AS n, concat('1/', n, '/') AS path";
  for (const auto& [table, values] :
       {std::pair("siphon_namespaces` (id, type)", "n, 'Group'"),
        std::pair("namespace_traversal_paths` (id, traversal_path)", "n, path"),
        std::pair("siphon_knowledge_graph_enabled_namespaces` (id, root_namespace_id)", "n, n")}) {
    store_.Execute(
        {"INSERT INTO {}.`{} WITH {} SELECT {} FROM numbers(10000, 998)", {lake_.name, table, groups, values}});
  }
  EXPECT_THAT(calls(), Pair(testing::Le(few + 2), "1000"));
}

RUN_ON_BOTH_STORES(IndexerTest);

TEST(Indexer, TheLakeCanBeOnAServerThatWeftMayOnlyRead) {
  Server second;
  const TempDatabase lake(SharedServer().store()), expected(lake.store);
  World world(lake);
  DeclaredActivity activity(world, Ontology::Builtin(), 1, "");
  const Database graph{second.store(), "graph"};
  const auto index_as = [&](const std::string& user) {
    const auto reader = OpenHttpStore({"http://" + user + "@127.0.0.1:" + std::to_string(SharedServer().port())});
    EXPECT_THAT(ErrorOf([&] { reader->Execute("DROP DATABASE " + lake.name); }), HasSubstr("READONLY"));
    Index({*reader, lake.name}, graph, {.overlap = 0});
  };
  for (const char* user : {"strict", "lenient", "strict"}) {
    for (int i = 0; i < 40; ++i) activity.Step(false);
    world.Flush();
    index_as(user);
  }
  Index(lake, expected, {});
  EXPECT_EQ(GraphRows(graph), GraphRows(expected));
  EXPECT_THAT(ErrorOf([&] { index_as("stuck"); }), HasSubstr("readonly = 2"));
}

}  // namespace
}  // namespace weft
