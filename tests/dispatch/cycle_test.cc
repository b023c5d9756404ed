// What the dispatcher asks for, and what workers make of it.

#include "base/json.h"
#include "base/text.h"
#include "dispatch/requests.h"
#include "index/indexer.h"
#include "support/draining.h"
#include "support/faulty_store.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

std::string Entity(const std::string& name) { return "sdlc.entity.indexing.requested." + name; }

class CycleTest : public testing::Test {
 protected:
  CycleTest() {
    for (const char* name : {"@ann", "shop/api#1", "shop/web#1", "shop/docs#1", "tools/ci!1"}) world_.Set(name);
    for (const char* item : {"shop/api#1", "shop/web#1", "shop/docs#1"}) {
      world_.Note({{"on", item}, {"body", "mentioned in commit tools/ci@aaaa1111"}});
    }
  }

  Lines Cycle(const Periods& periods = {}) {
    world_.Flush();
    return RunCycle(lake_, graph_, options_, periods);
  }
  Lines Settle() {
    world_.Flush();
    return Drain(lake_, graph_, options_);
  }
  bool Verifies() { return Index(lake_, graph_, {.depth = Depth::kVerify}).discrepancies.empty(); }

  Store& store_ = SharedServer().store();
  TempDatabase lake_{store_}, graph_{store_};
  World world_{lake_};
  IndexOptions options_;
};

TEST_F(CycleTest, OnlyWhatChangedIsAskedForAndTheOverlapIsNotDoneTwice) {
  Settle();
  EXPECT_TRUE(Verifies());
  world_.Set("shop/api#2");
  EXPECT_THAT(Cycle(), UnorderedElementsAre(Entity("WorkItem"), Entity("Note"), Entity("SystemNote")));
  EXPECT_THAT(Cycle(), ElementsAre());
  store_.Execute({"INSERT INTO {} (id, _siphon_replicated_at) SELECT 9, now64(6) - INTERVAL 100 SECOND",
                  {lake_.Table("siphon_users")}});
  EXPECT_THAT(Cycle(), Contains("sdlc.global.indexing.requested"));
  EXPECT_THAT(Cycle(), ElementsAre());
  EXPECT_TRUE(Verifies());
}

TEST_F(CycleTest, AnIdleCycleCostsTheSameFewQueriesForAThousandNamespaces) {
  const auto calls = [&] {
    Settle();
    FaultyStore counting(store_, {.count = 0});
    EXPECT_THAT(RunCycle({counting, lake_.name}, {counting, graph_.name}, options_), ElementsAre());
    return counting.calls();
  };
  EXPECT_LE(calls(), 10);
  store_.Execute(
      {"INSERT INTO {} (id, traversal_path) SELECT number, concat('1/', number, '/') FROM numbers(10000, 998)",
       {lake_.Table("namespace_traversal_paths")}});
  store_.Execute({"INSERT INTO {} (id, root_namespace_id) SELECT number, number FROM numbers(10000, 998)",
                  {lake_.Table("siphon_knowledge_graph_enabled_namespaces")}});
  EXPECT_LE(calls(), 10);
  EXPECT_THAT(Query(graph_, "SELECT count() FROM checkpoint WHERE key LIKE 'ns.%.WorkItem'"), ElementsAre("1000"));
}

TEST_F(CycleTest, ALargeLoadIsSplitAndHoldsUpNeitherOtherEntitiesNorOtherNamespaces) {
  options_.paging = {{"WorkItem", {.batch_size = 6}}, {"SystemNote", {.batch_size = 6, .partitions = 2}}};
  world_.Set("tools/ci#1");
  for (int iid = 2; iid < 5; ++iid) world_.Set("shop/api#" + std::to_string(iid));
  Cycle();
  EXPECT_THAT(Query(graph_, "SELECT title FROM gl_work_item UNION ALL SELECT title FROM gl_merge_request"),
              UnorderedElementsAre("tools/ci#1", "tools/ci!1"));
  const Backlog backlog = FindBacklog(lake_, graph_, {.role = Role::kWorker}, {});
  EXPECT_GT(backlog.lags.at("WorkItem"), 0);
  EXPECT_EQ(backlog.lags.at("MergeRequest"), 0);

  // The ranges stay as they were cut, whatever the lake has gained since.
  const Lines cursor = Query(graph_, "SELECT cursor_values FROM checkpoint WHERE key = 'ns.1.WorkItem'");
  Index(lake_, graph_, {.only = {"WorkItem"}, .root = 1, .role = Role::kWorker, .part = 0});
  world_.Set("shop/api#1", {{"title", "changed"}});
  world_.Set("shop/app#1");
  world_.Flush();
  Index(lake_, graph_, {.only = {"WorkItem"}, .role = Role::kWorker});
  EXPECT_EQ(Query(graph_, "SELECT cursor_values FROM checkpoint WHERE key = 'ns.1.WorkItem'"), cursor);
  EXPECT_THAT(Settle(),
              testing::AllOf(Contains(HasSubstr("load.WorkItem.1.p1of")), Contains(HasSubstr("load.SystemNote.1.p1of")),
                             testing::Not(Contains(HasSubstr("load.WorkItem.1.p0of")))));
  EXPECT_TRUE(Verifies());
  options_.overlap = 0;
  world_.Set("shop/api#9");
  Settle();
  EXPECT_THAT(Query(graph_, "SELECT key FROM checkpoint WHERE cursor_values != '' OR key LIKE '%.p%of%'"),
              ElementsAre());
}

TEST_F(CycleTest, ACheckpointThatIsDeletedDuringAPassStaysDeleted) {
  struct Deleting : ForwardingStore {
    using ForwardingStore::ForwardingStore;
    std::uint64_t Run(const Sql& statement) override {
      if (statement.text().find("gl_work_item` (") != std::string::npos) ForwardingStore::Run(deletion);
      return ForwardingStore::Run(statement);
    }
    Sql deletion;
  } deleting(store_);
  Settle();
  deleting.deletion = {"ALTER TABLE {} DELETE WHERE key = 'ns.2.WorkItem'", {graph_.Table("checkpoint")}};
  world_.Set("shop/api#2");
  world_.Flush();
  Index(lake_, {deleting, graph_.name}, {});
  EXPECT_TRUE(
      Eventually([&] { return Query(graph_, "SELECT 1 FROM checkpoint WHERE key = 'ns.2.WorkItem'").empty(); }, 10));
  EXPECT_THAT(Cycle(), ElementsAre(Entity("WorkItem")));
}

TEST_F(CycleTest, ABrokenTableFailsOnlyThePipelinesThatReadIt) {
  world_.Put("siphon_labels", {{"id", 1}, {"project_id", "shop/api"}});
  Settle();
  const std::string labels = lake_.Table("siphon_labels");
  store_.Execute({"RENAME TABLE {} TO {}", {labels, lake_.Table("kept")}});
  store_.Execute(
      {"CREATE VIEW {} AS SELECT * FROM {} WHERE throwIf(materialize(1)) = 0", {labels, lake_.Table("kept")}});
  store_.Execute({"INSERT INTO {} (id) SELECT 2", {lake_.Table("kept")}});
  world_.Set("shop/api#2");
  EXPECT_THAT(ErrorOf([&] { Cycle(); }), HasSubstr("the pipeline Label did not finish"));
  EXPECT_THAT(Query(graph_, "SELECT count() FROM gl_work_item"), ElementsAre("4"));
  EXPECT_THAT(Query(graph_, "SELECT pipeline FROM pipelines WHERE last_error != ''"), ElementsAre("Label"));
}

TEST_F(CycleTest, ScheduledWorkAuditsCleansAndPurges) {
  options_.paging["WorkItem"] = {.batch_size = 6};
  Settle();
  store_.Execute({"INSERT INTO {} (id, project_id, _siphon_replicated_at) SELECT 9, 3, now64(6) - INTERVAL 1 HOUR",
                  {lake_.Table("work_items")}});
  EXPECT_THAT(Cycle(), ElementsAre());
  EXPECT_FALSE(Verifies());
  const Micros start = store_.Now();
  while (!Cycle({.audit = store_.Now() - start}).empty()) continue;
  EXPECT_TRUE(Verifies());

  options_.grace = 0;
  world_.Enable("tools/", false);
  EXPECT_THAT(Settle(), Contains("sdlc.namespace.deletion.requested.2"));
  EXPECT_THAT(Cycle({.cleanup = store_.Now() - start}), ElementsAre("sdlc.background.requested.cleanup"));
  EXPECT_EQ(store_.SelectInt({"SELECT count() FROM {}", {graph_.Table("gl_merge_request")}}), 0);
  EXPECT_THAT(Cycle({.cleanup = store_.Now() - start}), ElementsAre());
}

TEST(Request, TheDocumentedSubjectsAreReadAndAnyOtherIsPoison) {
  const Request runbook = ReadRequest({"sdlc.namespace.indexing.requested.1.42",
                                       R"({"organization":1,"namespace":42,"watermark":"2026-03-24T00:00:00Z"})"});
  EXPECT_EQ(runbook.root, 42);
  EXPECT_THAT(runbook.pipelines, testing::AllOf(Contains("SystemNote"), testing::Not(Contains("User"))));
  EXPECT_THAT(ReadRequest({"sdlc.global.indexing.requested", "{}"}).pipelines, ElementsAre("Runner", "User"));
  EXPECT_THAT(ReadRequest({"sdlc.namespace.indexing.requested.1.42", R"({"targets":["Job"]})"}).pipelines,
              ElementsAre("Job"));
  EXPECT_EQ(ReadRequest({Entity("SystemNote.1.42"), "{}"}).root, 42);
  for (const Message& poison : std::vector<Message>{{Entity("Job"), "not JSON"},
                                                    {Entity("Jobs"), "{}"},
                                                    {Entity("Job.1"), "{}"},
                                                    {"sdlc.namespace.indexing.requested.0.0", "{}"},
                                                    {"sdlc.namespace.indexing.requested.1.42", R"({"namespace":43})"},
                                                    {"sdlc.background.requested.load.Job.1.pXof2", "{}"}}) {
    EXPECT_THROW(ReadRequest(poison), BadRecord) << poison.subject;
  }
}

}  // namespace
}  // namespace weft
