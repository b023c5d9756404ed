#include "index/indexer.h"

#include "support/stores.h"
#include "support/world.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class IndexerTest : public OnBothStores {
 protected:
  IndexerTest() {
    for (const char* name : {"@ann", "shop/api#1", "tools/ci!1"}) world_.Set(name);
    world_.Note({{"on", "shop/api#1"}, {"body", "mentioned in merge request tools/ci!1"}});
  }

  std::uint64_t Pass(const IndexOptions& options = {.overlap = 0}) {
    world_.Flush();
    report_ = Index(lake_, graph_, options);
    std::uint64_t written = 0;
    for (const auto& [pipeline, rows] : report_.rows_written) written += rows;
    return written;
  }

  void Run(std::string_view statement, const char* table) { store_.Execute({statement, {graph_.Table(table)}}); }

  void ExpectRebuildEqual() {
    const TempDatabase rebuilt(store_);
    Index(lake_, rebuilt, {});
    EXPECT_EQ(GraphRows(graph_), GraphRows(rebuilt));
  }

  TempDatabase lake_{store_}, graph_{store_};
  World world_{lake_};
  IndexReport report_;
};

TEST_P(IndexerTest, CheckpointsHaveTheRunbooksKeysAndAnIdlePassWritesNothing) {
  const Micros before = store_.Now();
  EXPECT_GT(Pass(), 0U);
  EXPECT_THAT(Query(graph_,
                    "SELECT key FROM checkpoint WHERE match(key, 'User|SystemNote') AND cursor_values = '' AND "
                    "toUnixTimestamp64Micro(watermark) >= " +
                        std::to_string(before) + " ORDER BY key"),
              ElementsAre("dispatch.SystemNote", "global.User", "ns.1.SystemNote", "ns.2.SystemNote"));
  const std::string namespaces = "SELECT max(_version) FROM checkpoint WHERE key LIKE 'ns.%'";
  const Lines untouched = Query(graph_, namespaces);
  EXPECT_EQ(Pass(), 0U);
  EXPECT_EQ(Query(graph_, namespaces), untouched);
  EXPECT_EQ(Pass({}), 0U) << "rereading the overlap changes nothing";
}

TEST_P(IndexerTest, ARowThatBecomesVisibleLateIsInsideTheOverlap) {
  Pass();
  store_.Execute({"INSERT INTO {} (id, _siphon_replicated_at) SELECT 9, now64(6) - INTERVAL 100 SECOND",
                  {lake_.Table("siphon_users")}});
  EXPECT_EQ(Pass(), 0U);
  EXPECT_EQ(Pass({}), 1U);
}

TEST_P(IndexerTest, EachWayOfResettingACheckpointMendsThatScope) {
  Pass();
  for (const char* reset :
       {"ALTER TABLE {} DELETE WHERE key LIKE 'ns.1.%' SETTINGS mutations_sync = 1",
        "INSERT INTO {} SELECT key, watermark, 'not JSON', now64(6), 0 FROM {0} WHERE key LIKE 'ns.1.%'",
        "INSERT INTO {} SELECT key, '2020-01-01', '', now64(6), 0 FROM {0} WHERE key LIKE 'ns.1.%'",
        "TRUNCATE TABLE {}"}) {
    SCOPED_TRACE(reset);
    Run("ALTER TABLE {} DELETE WHERE startsWith(traversal_path, '1/1/') SETTINGS mutations_sync = 1", "gl_edge");
    EXPECT_EQ(Pass(), 0U);
    Run(reset, "checkpoint");
    EXPECT_EQ(Pass(), 3U);
    ExpectRebuildEqual();
  }
}

TEST_P(IndexerTest, APassThatFailsHalfWayIsFinishedByTheNext) {
  Pass();
  world_.Note({{"id", 1}, {"on", "shop/api#1"}, {"body", "mentioned in commit aaaa1111"}});
  world_.Set("@bob");
  Run("ALTER TABLE {} ADD CONSTRAINT fault CHECK source_kind != 'Commit'", "gl_edge");
  EXPECT_THAT(ErrorOf([&] { Pass(); }), HasSubstr("VIOLATED_CONSTRAINT"));
  EXPECT_THAT(Query(graph_, "SELECT count() FROM gl_user UNION ALL SELECT count() + 1 FROM gl_commit"),
              ElementsAre("2", "2"));
  // Now nothing in the lake or among the edges leads to that Commit.
  Run("ALTER TABLE {} DROP CONSTRAINT fault", "gl_edge");
  world_.Remove("siphon_notes", 1);
  Pass();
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
  for (const char* table : {"siphon_system_note_metadata", "siphon_redirect_routes", "siphon_merge_request_metrics"}) {
    store_.Execute("DROP TABLE " + lake_.Table(table));
  }
  store_.Execute({"ALTER TABLE {} DROP COLUMN state_id, DROP COLUMN closed_by_id", {lake_.Table("work_items")}});
  Pass();
  EXPECT_THAT(Query(graph_, "SELECT state FROM gl_work_item"), ElementsAre("opened"));
  EXPECT_THAT(Query(graph_, "SELECT count() FROM gl_edge WHERE relationship_kind = 'MENTIONS'"), ElementsAre("1"));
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

RUN_ON_BOTH_STORES(IndexerTest);

}  // namespace
}  // namespace weft
