#include "index/backlog.h"

#include <algorithm>

#include "index/jobs.h"
#include "index/schema_version.h"
#include "store/lease.h"

namespace weft {
namespace {

// No worker runs meanwhile, so each later one sees these states, and has a later watermark than they do.
void Prepare(const Database& lake, const Database& graph) {
  const Lease lease(graph);
  Migrate(lease.database(), Ontology::Builtin());
  const Micros watermark = lake.store.Now();
  LakeReader reader(lake);
  RecordNamespaceStates(lease.database(), EnabledRoots(reader), watermark);
}

// Returns whether any of it is loading.
bool Weigh(const Job& job, const Batches& batches, Checkpoints& checkpoints, Micros now, Micros overlap,
           Backlog& backlog) {
  const Plan& plan = job.plan;
  Micros oldest = now;
  const Arrivals arrivals =
      plan.update.empty() ? Arrivals() : batches.Unfinished(job.tables, plan.since, plan.finished);
  for (const auto& [table, arrival] : arrivals) {
    // A batch that was finished, and that a merge has changed since, is not a delay.
    oldest = std::min(oldest, std::max(arrival.window.spans.front().first, plan.since + overlap));
  }
  for (const auto& [root, start] : plan.resume)
    oldest = std::min(oldest, checkpoints.ProgressOf(*job.pipeline, root).watermark);
  for (const auto& [root, load] : plan.split) {
    oldest = std::min(oldest, load.watermark);
    for (const auto& [index, rest] : load.parts) backlog.parts.push_back({job.pipeline, root, index, load.part_count});
  }
  backlog.lags[job.pipeline->name] = now - oldest;
  // One more run moves the watermark past finished batches, which are then listed no more.
  const bool can_settle = plan.since + 2 * overlap < now && !batches.Unfinished(job.tables, plan.since, {}).empty();
  const bool switched = !plan.update.empty() && !plan.switched.empty();
  if (plan.loads() || !arrivals.empty() || switched || can_settle || !batches.Listed(job.tables))
    backlog.to_follow.push_back(job.pipeline);
  return plan.loads() || !plan.split.empty();
}

// A task's first period starts when it is first asked about.
void Schedule(const std::vector<Job>& jobs, const Database& graph, Checkpoints& known, Micros now,
              const Periods& periods, Backlog& backlog) {
  std::optional<Checkpoints> started;
  const auto progress = [&](const std::string& task) {
    Progress found = known.TaskOf(task);
    if (found.watermark != 0) return found;
    (started ? *started : started.emplace(graph, now)).RecordTask(task, now);
    return Progress{.watermark = now};
  };
  backlog.cleanup_due = progress(kCleanupTask).watermark + periods.cleanup <= now;
  Micros earliest = now - periods.audit;
  for (const Job& job : jobs) {
    const Progress round = progress(job.pipeline->name);
    const Micros began = round.cursor.empty() ? round.watermark : 0;
    if (began > earliest) continue;
    earliest = began;
    backlog.to_audit = job.pipeline;
  }
  if (started) started->Save();
}

}  // namespace

Backlog FindBacklog(const Database& lake_database, const Database& graph, const IndexOptions& options,
                    const Periods& periods) {
  const Ontology& ontology = Ontology::Builtin();
  const SchemaState schema = RequireKnownSchema(graph, ontology);
  // A migration that was cut short can have left columns out.
  if (!schema.current || (!schema.backfilled && !HasAllColumns(graph, ontology))) Prepare(lake_database, graph);
  LakeReader lake(lake_database);
  NamespaceStates namespaces = ReadNamespaceStates(graph);
  if (EnabledRoots(lake) != EnabledIn(namespaces)) {
    Prepare(lake_database, graph);
    namespaces = ReadNamespaceStates(graph);
  }
  const Micros now = lake.store().Now();
  // Planning changes these in memory, and they are never saved.
  Checkpoints checkpoints(graph, now);
  std::vector<Job> jobs = SelectJobs(ontology, {});
  const Batches batches = PlanJobs(jobs, lake, checkpoints, namespaces, now, options);
  Backlog backlog;
  bool loading = false;
  for (const Job& job : jobs) {
    loading |= Weigh(job, batches, checkpoints, now, options.overlap, backlog);
    // A namespace that has no checkpoint has waited since it was enabled.
    Micros& lag = backlog.lags[job.pipeline->name];
    for (const Id root : job.pipeline->global() ? Ids() : job.plan.rebuild)
      lag = std::max(lag, now - namespaces[root].changed_at);
  }
  const Ids due = SchedulePurges(lake, graph, namespaces, now, options.grace);
  if (loading || jobs.empty()) return backlog;
  backlog.to_purge = due;
  backlog.upgrade_to_finish = !schema.current || !schema.backfilled;
  Schedule(jobs, graph, checkpoints, now, periods, backlog);
  return backlog;
}

void RecordCleanup(const Database& graph) {
  const Micros now = graph.store.Now();
  Checkpoints checkpoints(graph, now, kCleanupTask);
  checkpoints.RecordTask(kCleanupTask, now);
  checkpoints.Save();
}

}  // namespace weft
