// `weft run`, as processes.

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/pause.h"
#include "base/text.h"
#include "dispatch/nats_connection.h"
#include "index/indexer.h"
#include "support/exports.h"
#include "support/service.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {
namespace {

using testing::HasSubstr;
using testing::Not;

class RunTest : public testing::Test {
 protected:
  RunTest() {
    for (const char* name : {"@ann", "shop/api#1", "shop/api!1"}) world_.Set(name);
    world_.Flush();
  }

  std::unique_ptr<RunningWeft> Start(const std::string& role, const Lines& settings = {}) {
    return std::make_unique<RunningWeft>(
        Lines{"--clickhouse", server_.url(), "--nats", nats_.url(), "--interval", "1", "--role", role}, settings);
  }

  // Each note names a commit of its own. It is tried again while the server is down.
  void WriteNote() {
    const std::string id = std::to_string(++notes_);
    const Sql insert(
        "INSERT INTO lake.siphon_notes (id, system, noteable_type, noteable_id, project_id, note) "
        "SELECT {0}, true, 'Issue', 1, 1, 'mentioned in commit ' || lower(hex(MD5('{0}')))",
        {id});
    Eventually([&] { return ErrorOf([&] { server_.store().Execute(insert); }) == "no error"; });
  }

  bool CatchesUp(int seconds) {
    WriteNote();
    const std::int64_t written = notes_;
    return Eventually(
        [&] {
          std::int64_t edges = 0;
          ErrorOf([&] {
            edges = server_.store().SelectInt(
                "SELECT count() FROM graph.gl_edge FINAL WHERE relationship_kind = 'MENTIONS'");
          });
          return edges >= written;
        },
        seconds);
  }

  Server server_;
  NatsServer nats_;
  Database lake_{server_.store(), "lake"}, graph_{server_.store(), "graph"};
  World world_{lake_};
  std::atomic<std::int64_t> notes_ = 0;
};

TEST_F(RunTest, ItRecoversFromTheLossOfEachPartUnderASteadyLoad) {
  CreateLakeTables(lake_, {"siphon_notes"});
  auto leader = Start("dispatcher"), worker = Start("worker");
  ASSERT_TRUE(CatchesUp(30)) << leader->Errors() << worker->Errors();
  const auto standby = Start("dispatcher"), second = Start("worker");
  EXPECT_EQ(leader->Metric("weft_dispatcher_leading") + standby->Metric("weft_dispatcher_leading"), 1);
  std::jthread load([&](const std::stop_token& stop) {
    while (Pause(stop, std::chrono::milliseconds(50))) WriteNote();
  });
  const auto survives = [&](const char* fault, const std::function<void()>& cause) {
    cause();
    EXPECT_TRUE(CatchesUp(45)) << fault << "\n" << standby->Errors() << second->Errors();
  };
  // A frozen process is what a dead one on another host looks like: only its lease's expiry frees its work.
  survives("a frozen worker", [&] {
    second->Signal(SIGSTOP);
    CatchesUp(45);
    Eventually(
        [&] { return !Query(graph_, "SELECT 1 FROM system.tables WHERE endsWith(comment, ' SystemNote')").empty(); });
    worker->Signal(SIGSTOP);
    second->Signal(SIGCONT);
  });
  survives("a killed worker and dispatcher", [&] {
    worker.reset();
    leader.reset();
  });
  survives("purged subjects", [&] { NatsConnection({nats_.url()}).Request("$JS.API.STREAM.PURGE.GKG_INDEXER", ""); });
  survives("NATS losing its store", [&] {
    nats_.Kill();
    EXPECT_THAT(second->Get("/ready").body, HasSubstr(R"(["queue"])"));
    nats_.Wipe();
    nats_.Start();
  });
  survives("a killed ClickHouse", [&] {
    server_.Kill();
    EXPECT_EQ(second->Get("/ready").status, 503);
    EXPECT_EQ(second->Get("/live").status, 200);
    server_.Start();
  });
  load = {};
  EXPECT_TRUE(CatchesUp(45));
  EXPECT_EQ(second->Get("/ready").status, 200);
  EXPECT_THAT(Index(lake_, graph_, {.depth = Depth::kVerify}).discrepancies, testing::IsEmpty());
  for (RunningWeft* process : {standby.get(), second.get()}) {
    process->Signal(SIGTERM);
    const Outcome outcome = process->Wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, Not(HasSubstr("ss%2Fword")));
  }
}

TEST_F(RunTest, TheRunbooksMessageIsCarriedOutAndPoisonIsCountedInValidMetrics) {
  world_.Note({{"on", "shop/api#1"}, {"body", "mentioned in merge request !1"}});
  world_.Note({{"on", "shop/api#1"}, {"body", "did it"}, {"action", "summoned"}});
  world_.Flush();
  Index(lake_, graph_, {.only = {"User"}});
  const auto worker = Start("worker", {"WEFT_LOG_FORMAT=json"});
  NatsConnection nats({nats_.url()});
  const std::string subject = "sdlc.namespace.indexing.requested.1.1";
  nats.Publish(subject, "{broken");
  ASSERT_TRUE(Eventually([&] { return worker->Metric(R"(gkg_etl_messages_processed_total{outcome="poison"})") == 1; }));
  EXPECT_TRUE(Eventually([&] {
    nats.Publish(subject, R"({"organization":1,"namespace":1,"watermark":"2026-03-24T00:00:00Z"})");
    return worker->Metric(R"(gkg_etl_messages_processed_total{outcome="done"})") > 0;
  }));
  EXPECT_THAT(Query(graph_, "SELECT title FROM gl_work_item"), testing::ElementsAre("shop/api#1"));
  EXPECT_EQ(worker->Metric(R"(gkg_indexer_sdlc_edges_emitted_total{edge_kind="MENTIONS",entity="SystemNote"})"), 1);
  EXPECT_EQ(worker->Metric(R"(gkg_indexer_sdlc_system_notes_unknown_action_total{action="summoned"})"), 1);

  const auto dispatcher = Start("dispatcher");
  ASSERT_TRUE(Eventually([&] { return dispatcher->Metric("gkg_scheduler_task_runs_total") > 0; }));
  for (const RunningWeft* process : {worker.get(), dispatcher.get()}) {
    const Outcome checked = Process({Built("promtool"), "check", "metrics"}, process->Get("/metrics").body).Wait();
    EXPECT_EQ(checked.status, 0) << checked.err;
  }
  EXPECT_THAT(dispatcher->Get("/metrics").body, HasSubstr("gkg_indexer_sdlc_watermark_worst_lag_seconds"));
  const std::string log = worker->Errors();
  for (const std::string_view line : Split(Trim(log), '\n')) EXPECT_TRUE(nlohmann::json::parse(line).contains("level"));
}

TEST(Run, TheAlertRulesAreValidAndFire) {
  const Outcome tested =
      Process({Built("promtool"), "test", "rules", InCheckout("tests/deploy/alerts_test.yaml")}).Wait();
  EXPECT_EQ(tested.status, 0) << tested.out << tested.err;
}

TEST(Run, OtherCommandsUseTheEmbeddedStoreThatItHolds) {
  const TempFolder folder;
  const std::string data = folder / std::string(120, 'd');
  RunningWeft service({"--data", data, "--interval", "1"});
  const auto weft = [&](Lines words, int status = 0) {
    words.insert(words.begin(), {Built("weft"), "--data", data});
    const Outcome outcome = Process(words).Wait();
    EXPECT_EQ(outcome.status, status) << words[3] << outcome.err;
    return outcome.out + outcome.err;
  };
  EXPECT_EQ(std::filesystem::status(data + "/weft.sock").permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  Export project(7);
  weft({"import", project.Issue(1).Packed(), "--path", "shop/api"});
  EXPECT_THAT(weft({"show", "shop/api#1"}), HasSubstr("Issue 1"));
  EXPECT_THAT(weft({"sql", "SELECT nothing"}, 1), HasSubstr("UNKNOWN_IDENTIFIER"));
  weft({"sql", "INSERT INTO lake.work_items (id, iid, project_id, title) VALUES (5, 2, 7, 'Seen by the service')"});
  EXPECT_TRUE(Eventually([&] {
    return weft({"sql", "SELECT title FROM gl_work_item WHERE id = 5"}) == "Seen by the service\n";
  })) << service.Errors();
  for (const char* command : {"status", "cleanup", "verify"}) weft({command});
  service.Signal(SIGTERM);
  const Outcome ended = service.Wait();
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(ended.err, Not(HasSubstr("error")));
  EXPECT_THAT(weft({"show", "shop/api#2"}), HasSubstr("Seen by the service"));
}

TEST(Run, ASecretCanComeFromAFileAndAWrongOneStopsTheStart) {
  const TempFolder folder;
  const NatsServer nats({"--auth", "s3cret"});
  WriteFile(folder / "token", "s3cret\r\n");
  const RunningWeft service({"--data", folder / "store", "--nats", nats.url()},
                            {"WEFT_NATS__TOKEN_FILE=" + folder / "token"});
  EXPECT_TRUE(Eventually([&] { return service.Get("/ready").status == 200; })) << service.Errors();
  const Outcome refused =
      Process({Built("weft"), "run", "--data", folder / "store", "--nats", ReplaceAll(nats.url(), "//", "//wr0ng@")})
          .Wait();
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("refused the credentials"), Not(HasSubstr("wr0ng"))));
}

}  // namespace
}  // namespace weft
