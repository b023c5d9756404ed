// Where a pass starts, and how it goes on after a failure.

#include "query/progress.h"
#include "support/faulty_store.h"
#include "support/indexed_world.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CheckpointsTest : public IndexedWorld {};

TEST_P(CheckpointsTest, CheckpointsHaveTheRunbooksKeysAndAnIdlePassWritesNothing) {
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

TEST_P(CheckpointsTest, ARowThatBecomesVisibleLateIsInsideTheOverlap) {
  Pass();
  store_.Execute({"INSERT INTO {} (id, _siphon_replicated_at) SELECT 9, now64(6) - INTERVAL 100 SECOND",
                  {lake_.Table("siphon_users")}});
  EXPECT_EQ(Pass(), 0U);
  EXPECT_EQ(Pass({}), 1U);
}

TEST_P(CheckpointsTest, EachWayOfResettingACheckpointMendsThatScope) {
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

TEST_P(CheckpointsTest, APassThatFailsHalfWayIsFinishedByTheNext) {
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

TEST_P(CheckpointsTest, AFailedCallIsTriedThreeMoreTimes) {
  world_.Flush();
  for (const int failures : {4, 3}) {
    FaultyStore faulty(store_, {.count = failures, .only_with = "commit_id, note FROM"});
    const std::string error = ErrorOf([&] { Index({faulty, lake_.name}, {faulty, graph_.name}, {}); });
    EXPECT_EQ(faulty.calls(), 4);
    EXPECT_THAT(error, HasSubstr(failures == 4 ? "SystemNote did not finish" : "no error"));
    EXPECT_THAT(Query(graph_, "SELECT pipeline FROM pipelines WHERE last_error != ''"), testing::SizeIs(failures - 3));
  }
  ExpectRebuildEqual();
}

TEST_P(CheckpointsTest, ALoadResumesAtItsCursorAndThenFollowsWhatChangedMeanwhile) {
  for (const char* name : {"shop/web#1", "shop/docs#1", "shop/app#1"}) world_.Set(name);
  world_.Flush();
  const IndexOptions options{.only = {"WorkItem"}, .overlap = 0, .paging = {{"WorkItem", {.batch_size = 1}}}};
  FaultyStore faulty(store_, {.call = 4, .count = INT32_MAX, .may_pass = false, .only_with = "gl_work_item` ("});
  EXPECT_NE(ErrorOf([&] { Index({faulty, lake_.name}, {faulty, graph_.name}, options); }), "no error");
  EXPECT_THAT(Query(graph_, "SELECT key, cursor_values FROM checkpoint"),
              ElementsAre("ns.1.WorkItem\t{\"c\":[\"1/1/5004/\"]}"));
  EXPECT_EQ(ReadProgress(lake_, graph_, 1).namespaces.at(0).pipelines.back().state, "loading");

  // A finished range is not read again, so damage there stays; a change there is followed.
  Run("ALTER TABLE {} DELETE WHERE title = 'shop/web#1' SETTINGS mutations_sync = 1", "gl_work_item");
  world_.Set("shop/api#1", {{"title", "changed"}});
  Pass(options);
  EXPECT_THAT(Query(graph_, "SELECT title FROM gl_work_item ORDER BY 1"),
              ElementsAre("changed", "shop/app#1", "shop/docs#1"));
  EXPECT_THAT(Query(graph_, "SELECT key FROM checkpoint WHERE cursor_values != ''"), ElementsAre());
}

TEST_P(CheckpointsTest, AReplayFindsARowThatArrivedLongBehindTheWatermark) {
  Pass();
  store_.Execute({"INSERT INTO {} (id, _siphon_replicated_at) SELECT 9, now64(6) - INTERVAL 1 HOUR",
                  {lake_.Table("siphon_users")}});
  EXPECT_EQ(Pass({}), 0U);
  EXPECT_EQ(Pass({.since = store_.Now() - 2 * kHour}), 1U);
}

TEST_P(CheckpointsTest, TheWatermarkOnlySelectsRowsAndTheReplicationTimeDecides) {
  Pass();
  store_.Execute(
      {"INSERT INTO {} (id, username, _siphon_replicated_at, _siphon_watermark) SELECT number + 1, 'late', "
       "'2020-01-01', now64(6) FROM numbers(2)",
       {lake_.Table("siphon_users")}});
  Pass();
  EXPECT_THAT(Query(graph_, "SELECT username FROM gl_user ORDER BY id"), ElementsAre("ann", "late"));
}

TEST_P(CheckpointsTest, AnInterruptedUpdateKeepsItsWindowAndDoesNotStartOver) {
  Pass();
  Run("ALTER TABLE {} UPDATE name = 'damage that only a rebuild would mend' WHERE 1 SETTINGS mutations_sync = 1",
      "gl_user");
  world_.Set("@bob");
  world_.Flush();
  FaultyStore faulty(store_, {.count = INT32_MAX, .may_pass = false, .only_with = "gl_user` ("});
  EXPECT_NE(ErrorOf([&] { Index({faulty, lake_.name}, {faulty, graph_.name}, {.overlap = 0}); }), "no error");
  EXPECT_EQ(Pass(), 1U);
  EXPECT_THAT(Query(graph_, "SELECT username, name = '' FROM gl_user ORDER BY id"), ElementsAre("ann\t0", "bob\t1"));
}

TEST_P(CheckpointsTest, ALargeWindowResumesAtItsCursor) {
  Pass();
  for (const char* name : {"@bob", "@cy", "@di"}) {
    world_.Set(name);
    world_.Flush();
  }
  const IndexOptions options{.only = {"User"}, .overlap = 0, .paging = {{"User", {.batch_size = 1}}}};
  FaultyStore faulty(store_, {.call = 2, .count = INT32_MAX, .may_pass = false, .only_with = "gl_user` ("});
  EXPECT_NE(ErrorOf([&] { Index({faulty, lake_.name}, {faulty, graph_.name}, options); }), "no error");
  EXPECT_THAT(Query(graph_, "SELECT key FROM checkpoint WHERE JSONHas(cursor_values, 'f')"),
              ElementsAre("global.User"));
  Run("ALTER TABLE {} UPDATE name = 'not read again' WHERE 1 SETTINGS mutations_sync = 1", "gl_user");
  EXPECT_EQ(Pass(options), 1U);
  EXPECT_THAT(Query(graph_, "SELECT username FROM gl_user WHERE name = ''"), ElementsAre("di"));
  EXPECT_THAT(Query(graph_, "SELECT key FROM checkpoint WHERE cursor_values != ''"), ElementsAre());
}

RUN_ON_BOTH_STORES(CheckpointsTest);

TEST(Checkpoints, AStoppedServerGivesAClearErrorAndTheNextRunFinishes) {
  Server server;
  const Database lake{server.store(), "lake"}, graph{server.store(), "graph"};
  World world(lake);
  world.Set("shop/api#1");
  world.Flush();
  const auto cut = [&] {
    server.store().ForEachBlock("SELECT number FROM numbers(1000000000)", [&](const Block&) { server.Kill(); });
  };
  EXPECT_THAT(ErrorOf(cut), HasSubstr("check that it is running"));
  EXPECT_THAT(ErrorOf([&] { Index(lake, graph, {}); }), HasSubstr("check that it is running"));
  server.Start();
  Index(lake, graph, {});
  EXPECT_THAT(Query(graph, "SELECT title FROM gl_work_item"), ElementsAre("shop/api#1"));
}

}  // namespace
}  // namespace weft
