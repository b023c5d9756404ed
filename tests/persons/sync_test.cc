#include "persons/sync.h"

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/text.h"
#include "support/faulty_store.h"
#include "support/persons.h"

namespace weft {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Acts once, after the first insert.
class Meddler : public ForwardingStore {
 public:
  Meddler(Store& inner, std::function<void(const std::string& table)> act)
      : ForwardingStore(inner), act_(std::move(act)) {}

 protected:
  std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) override {
    const std::uint64_t rows = ForwardingStore::Write(insert, std::move(first), rest);
    if (act_) std::exchange(act_, nullptr)(std::string(Split(insert, ' ').at(2)));
    return rows;
  }

 private:
  std::function<void(const std::string&)> act_;
};

Lines Copy(const PersonsSite& site, const std::string& columns = "count()") {
  return Query(site.snapshots, "SELECT " + columns + " FROM (SELECT * FROM identity_persons ORDER BY id)");
}

class SyncTest : public OnBothStores {
 protected:
  SyncTest() {
    site_.Append(10, "email", "'ann@example.com'");
    site_.Append(11, "email", "'ann@example.com'");
  }

  PersonsSite site_{GetParam()};
};
RUN_ON_BOTH_STORES(SyncTest);

TEST_P(SyncTest, TheCopyHasEveryRowAsItIs) {
  site_.Append(12, "email", "''", 2);
  site_.Append(12, "email", "NULL");
  site_.Append(12, "username", "'Zoë 🧵'");
  const Json summary = Sync(site_.identity, {});
  EXPECT_EQ(summary["rows"], 5);
  EXPECT_EQ(summary["max_id"], 5);
  EXPECT_EQ(summary["max_created_at"], "2026-07-30T06:30:01.000005");
  EXPECT_THAT(Copy(site_, "value_effective"), ElementsAre("ann@example.com", "ann@example.com", "", "\\N", "Zoë 🧵"));
  EXPECT_EQ(Copy(site_, "person_id, created_at, value").front(),
            NumberedUuid(10).Text() + "\t2026-07-30 06:30:01.000001\t\\N");
  const std::string stamp = ReplaceAll(summary["synced_at"].get<std::string>(), "T", " ").substr(0, 23);
  EXPECT_THAT(Copy(site_, "DISTINCT _synced_at, abs(dateDiff('second', _synced_at, now64())) < 600"),
              ElementsAre(stamp + "\t1"));
}

TEST_P(SyncTest, TwoRunsGiveTwoOperationsAndOneSnapshot) {
  Sync(site_.identity, {});
  const Json summary = Sync(site_.identity, {});
  const Json journal = site_.Journal("persons-sync");
  ASSERT_EQ(journal.size(), 2);
  EXPECT_EQ(journal[0]["summary"], summary);
  EXPECT_EQ(journal[0]["request"].dump(), R"({"trigger":"cli","force":false})");
  EXPECT_EQ(journal[1]["status"], "completed");
  EXPECT_THAT(site_.snapshots.TableNames(), ElementsAre(kSnapshot));
  EXPECT_THAT(Copy(site_), ElementsAre("2"));
  EXPECT_EQ(Sync(site_.identity, {.trigger = "seed"})["outcome"], "already_current");
}

TEST_P(SyncTest, AnEmptyLogIsRefusedUnlessForcedAndAShrunkOneIsReported) {
  Sync(site_.identity, {});
  site_.log->Execute("DELETE FROM persons");
  EXPECT_THAT(ErrorOf([&] { Sync(site_.identity, {}); }), HasSubstr("empty-log guard"));
  EXPECT_THAT(site_.Journal("persons-sync")[0]["error_message"].get<std::string>(),
              AllOf(HasSubstr("empty-log guard"), HasSubstr("--force")));
  EXPECT_THAT(Copy(site_), ElementsAre("2"));
  const Json summary = Sync(site_.identity, {.force = true});
  EXPECT_TRUE(summary["max_id"].is_null() && summary["max_created_at"].is_null());
  EXPECT_EQ(summary["previous_rows"], 2);
  EXPECT_THAT(Copy(site_), ElementsAre("0"));
}

TEST_P(SyncTest, ALaterStampStopsItUntilTheOperatorOverrides) {
  Sync(site_.identity, {});
  store_.Execute("INSERT INTO " + site_.snapshots.Table(kSnapshot) + " (id, _synced_at) VALUES (3, '2200-01-01')");
  EXPECT_THAT(ErrorOf([&] { Sync(site_.identity, {.force = true}); }), HasSubstr("--reset-watermark"));
  EXPECT_EQ(Sync(site_.identity, {.reset_watermark = true})["rows"], 2);
}

TEST_P(SyncTest, ACopyWithOtherContentIsNotPublished) {
  for (const std::string change : {"value_id = upper(value_id)", "value = ''",
                                   "created_at = created_at + INTERVAL 9 HOUR", "person_id = author_person_id"}) {
    Meddler store(store_, [&](const std::string& table) {
      store_.Execute({"ALTER TABLE {} UPDATE {} WHERE id = 2 SETTINGS mutations_sync = 1", {table, change}});
    });
    EXPECT_THAT(ErrorOf([&] { Sync(site_.On(store), {}); }),
                HasSubstr("its column " + change.substr(0, change.find(' '))));
  }
  EXPECT_THAT(Copy(site_), ElementsAre("0"));
  EXPECT_THAT(site_.Journal("persons-sync")[0]["error_message"].get<std::string>(), Not(HasSubstr("column")));
}

TEST_P(SyncTest, ARowThatLandsDuringTheCopyIsPublishedEvenBelowTheTopId) {
  site_.log->Execute("UPDATE persons SET id = 50 WHERE id = 2");
  Meddler store(store_,
                [&](const std::string& /*table*/) { site_.log->Execute("UPDATE persons SET id = 7 WHERE id = 1"); });
  Sync(site_.On(store), {});
  EXPECT_THAT(Copy(site_, "id"), ElementsAre("7", "50"));
}

TEST_P(SyncTest, ASwapWhoseAnswerIsLostCountsOnce) {
  FaultyStore store(store_, {.after_effect = true, .only_with = "EXCHANGE"});
  EXPECT_EQ(Sync(site_.On(store), {})["outcome"], "published");
  EXPECT_EQ(store.calls(), 1);
  EXPECT_THAT(Copy(site_), ElementsAre("2"));
}

TEST_P(SyncTest, AFailureOfAnyCallLeavesAWholeSnapshot) {
  FaultyStore counter(store_, {.count = 0});
  Sync(site_.On(counter), {});
  for (int call = 0; call < counter.calls(); ++call) {
    FaultyStore store(store_, {.call = call, .count = 1000, .after_effect = true});
    ErrorOf([&] { Sync(site_.On(store), {}); });
    ASSERT_THAT(Copy(site_), ElementsAre("2")) << call;
  }
}

TEST_P(SyncTest, AStopRequestDropsTheStagingTableAndFailsTheRow) {
  std::stop_source stop;
  Meddler store(store_, [&](const std::string& /*table*/) { stop.request_stop(); });
  Identity identity = site_.On(store);
  identity.stop = stop.get_token();
  EXPECT_THAT(ErrorOf([&] { Sync(identity, {}); }), HasSubstr("signal"));
  EXPECT_EQ(site_.Journal("persons-sync")[0]["status"], "failed");
  EXPECT_THAT(site_.snapshots.TableNames(), ElementsAre(kSnapshot));
}

TEST_P(SyncTest, TheSweepFailsAndPrunesOnlyItsOwnType) {
  int number = 0;
  for (const char* type : {"persons-sync", "persons-seed"}) {
    for (const Micros age : {kMinute, 100 * kDay}) {
      site_.log->Execute(
          {"INSERT INTO operations (operation_id, operation_type, status, insight_tenant_id, author_person_id, "
           "started_at) VALUES ({0}, '{1}', 'running', {2}, {2}, {3})",
           {LogConnection::Literal(NumberedUuid(++number)), type, LogConnection::Literal(site_.tenant),
            LogConnection::TimeLiteral(WallClock() - age)}});
    }
  }
  Sync(site_.identity, {});
  const Json syncs = site_.Journal("persons-sync"), seeds = site_.Journal("persons-seed");
  ASSERT_EQ(syncs.size(), 2);
  EXPECT_EQ(syncs[1]["status"], "failed");
  EXPECT_TRUE(syncs[1]["completed_at"].is_string());
  ASSERT_EQ(seeds.size(), 2);
  EXPECT_EQ(seeds[0]["status"], "running");
}

TEST_P(SyncTest, ATimeThatCannotBeStoredNamesItsRow) {
  site_.log->Execute("UPDATE persons SET created_at = '2400-01-01 00:00:00' WHERE id = 2");
  EXPECT_THAT(ErrorOf([&] { Sync(site_.identity, {}); }), HasSubstr("id 2"));
}

TEST_P(SyncTest, AnotherLogsSnapshotIsReplacedOnlyByForce) {
  Sync(site_.identity, {});
  PersonsSite other(GetParam());
  other.Append(10, "email", "'bo@example.com'");
  other.identity.database.name = site_.snapshots.name;
  EXPECT_THAT(ErrorOf([&] { Sync(other.identity, {}); }), HasSubstr("another log"));
  EXPECT_EQ(Sync(other.identity, {.force = true})["rows"], 1);
}

TEST_P(SyncTest, ADatabaseThatCannotSwapIsRefusedBeforeCopying) {
  store_.Execute("DROP DATABASE IF EXISTS " + Quoted(site_.snapshots.name));
  store_.Execute("CREATE DATABASE " + Quoted(site_.snapshots.name) + " ENGINE = Memory");
  EXPECT_THAT(ErrorOf([&] { Sync(site_.identity, {}); }), HasSubstr("not Atomic"));
}

class MariaDbSyncTest : public testing::Test {
 protected:
  std::unique_ptr<Process> Start(const Lines& more = {}, const std::string& tenant = "") {
    Lines words = {"env",         "TZ=America/Lima", "WEFT_PERSONS__TENANT_DEFAULT_ID=" + tenant,
                   Built("weft"), "persons",         "sync"};
    for (const Lines& list : {site_.Options(), more}) words.insert(words.end(), list.begin(), list.end());
    return std::make_unique<Process>(words);
  }

  PersonsSite site_{Backend::kServer};
};

TEST_F(MariaDbSyncTest, ExitCodesTellRefusalBusyAndFailureApart) {
  EXPECT_EQ(Start()->Wait().status, 1);
  EXPECT_EQ(Start({}, "no uuid")->Wait().status, 1);
  EXPECT_EQ(Start({"--no-such-option"})->Wait().status, 1);
  EXPECT_TRUE(site_.Journal("persons-sync").empty());
  EXPECT_EQ(Start({}, " " + site_.tenant.Text())->Wait().status, 3);
  site_.Append(10, "email", "'ann@example.com'");
  EXPECT_EQ(Start()->Wait().status, 0);
  ASSERT_TRUE(site_.log->Lock("persons-sync", std::chrono::seconds(5)));
  EXPECT_EQ(Start()->Wait().status, 2);
  site_.Append(10, "email", "'ann@example.com'", 2);
  EXPECT_THAT(Start()->Wait().err, HasSubstr("has several"));
  EXPECT_EQ(site_.Journal("persons-sync").size(), 2);
}

TEST_F(MariaDbSyncTest, AWrongPasswordIsNotRepeated) {
  site_.identity.log.url = ReplaceAll(site_.identity.log.url, "p%40ss", "hunter2");
  EXPECT_THAT(Start({"--verbose"})->Wait().err,
              AllOf(HasSubstr("check the user and password"), Not(HasSubstr("hunter2"))));
}

TEST_F(MariaDbSyncTest, ALostLockStopsTheSwap) {
  site_.Append(10, "email", "'ann@example.com'");
  Meddler store(site_.lake.store, [&](const std::string& /*table*/) {
    site_.log->Execute("KILL " + site_.log->SelectText("SELECT IS_USED_LOCK('persons-sync')").value_or(""));
  });
  EXPECT_THAT(ErrorOf([&] { Sync(site_.On(store), {}); }), HasSubstr("lost the lock"));
  EXPECT_THAT(Copy(site_), ElementsAre("0"));
}

TEST_F(MariaDbSyncTest, AnotherProgramsLogWithTimestampsIsCopiedInUtc) {
  site_.log->Execute("DROP TABLE weft_log");
  site_.log->Execute("ALTER TABLE persons MODIFY created_at TIMESTAMP(6) NOT NULL, ADD extra INT FIRST");
  site_.Append(10, "email", "'ann@example.com'");
  EXPECT_EQ(Start()->Wait().status, 0);
  EXPECT_THAT(Copy(site_, "created_at"), ElementsAre("2026-07-30 06:30:01.000001"));
  site_.log->Execute("SET STATEMENT sql_mode = '' FOR UPDATE persons SET created_at = 0");
  EXPECT_THAT(Start()->Wait().err, AllOf(HasSubstr("id 1"), HasSubstr("zero date")));
}

TEST_F(MariaDbSyncTest, AReaderSeesOnlyWholeSnapshotsThroughFiftySyncsAndKills) {
  site_.Append(10, "email", "'ann@example.com'");
  site_.log->Execute(
      "INSERT INTO persons (value_type, insight_source_type, insight_source_id, insight_tenant_id, person_id, "
      "author_person_id, value) "
      "SELECT seq, 'hr', insight_source_id, insight_tenant_id, person_id, person_id, REPEAT('x', 1000) FROM persons, "
      "seq_1_to_2999");
  const auto steps = std::ranges::count(Start({"--verbose"})->Wait().err, '\n');
  std::atomic<int> reads = 0;
  const std::jthread reader([&](const std::stop_token& stop) {
    for (; Pause(stop, std::chrono::milliseconds(5)); ++reads)
      EXPECT_THAT(Copy(site_, "count(), uniqExact(_synced_at)"), ElementsAre("3000\t1"));
  });
  int killed = 0;
  for (int run = 0; run < 50; ++run) {
    ASSERT_TRUE(Eventually([&] { return site_.log->SelectText("SELECT IS_FREE_LOCK('persons-sync')") == "1"; }));
    const auto sync = Start({"--verbose"});
    const bool kills = run % 2 == 0;
    const Clock::time_point end = Clock::now() + std::chrono::seconds(2);
    while (kills && std::ranges::count(sync->Errors(), '\n') < run / 2 % steps && Clock::now() < end) usleep(200);
    if (kills) sync->Signal(SIGKILL);
    const int status = sync->Wait().status;
    killed += status == 128 + SIGKILL ? 1 : 0;
    EXPECT_TRUE(kills || status == 0) << run;
  }
  EXPECT_GT(killed, 10);
  EXPECT_GT(reads, 10);
  EXPECT_EQ(site_.log->SelectText("SELECT COUNT(*) FROM operations WHERE completed_at IS NULL"), "0");
}

// The table's age is its definition file's.
TEST(StagingCleanUp, OnlyOldTablesWithExactlyTheStagingNameGo) {
  PersonsSite site(Backend::kServer);
  site.Append(10, "email", "'ann@example.com'");
  Server server;
  const Identity identity = site.On(server.store());
  Sync(identity, {});
  const std::string prefix = "identity_persons_staging_", hex(32, 'a');
  const Lines kept = {kSnapshot, prefix + hex + "a", prefix + std::string(32, 'b'), prefix + "backup"};
  const auto create = [&](const std::string& name) {
    server.store().Execute("CREATE TABLE " + identity.database.Table(name) + " (a Int8) ENGINE = Log");
  };
  for (const std::string& name : {prefix + hex, kept[1], kept[3]}) create(name);
  server.Kill();
  Process({"find", server.folder(), "-name", "identity_persons*.sql", "-exec", "touch", "-d", "2 hours ago", "{}", "+"})
      .Wait();
  server.Start();
  create(kept[2]);
  Sync(identity, {});
  EXPECT_THAT(identity.database.TableNames(), testing::UnorderedElementsAreArray(kept));
}

}  // namespace
}  // namespace weft
