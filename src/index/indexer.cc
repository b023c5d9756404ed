#include "index/indexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <set>
#include <thread>

#include "base/error.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/text.h"
#include "index/instruments.h"
#include "index/job_run.h"
#include "index/lost_tables.h"
#include "index/schema_version.h"
#include "ontology/graph_tables.h"
#include "store/lease.h"

namespace weft {
namespace {

// Each pipeline's queries are parallel already; a second one fills the gaps between them. A large one has few gaps, and
// needs half of the memory that an embedded engine should take.
std::size_t PipelinesAtOnce(const LakeReader& lake) {
  constexpr std::uint64_t kLarge = 500'000;
  const auto is_large = [&](const std::string& table) { return lake.Size(table) > kLarge; };
  return !lake.store().shared() && std::ranges::any_of(LakeTableNames(), is_large) ? 1 : 2;
}

void RequireLake(const LakeReader& lake) {
  if (std::ranges::none_of(LakeTableNames(), [&](const std::string& table) { return lake.Exists(table); })) {
    throw Error({.what = "there is nothing to index",
                 .cause = fmt::format("the database \"{}\" has no lake tables", lake.name()),
                 .fix = "run `weft import FILE` or `weft demo`, or name Siphon's database with --lake-db"});
  }
  // Going on would take every project for deleted.
  const bool unplaced = !lake.Exists(kProjectPaths) || lake.Unreadable(kProjectPaths);
  if (unplaced && lake.Size("siphon_projects") > 0 && lake.Size(kEnrolments) > 0) {
    throw Error({.what = fmt::format("the lake has projects, but no readable table {}", kProjectPaths),
                 .state = "nothing was changed",
                 .fix = "restore that table, or weft's right to read it"});
  }
}

std::string LeaseScope(const std::vector<Job>& jobs, const IndexOptions& options) {
  if (options.role != Role::kWorker) return "";
  const std::string& name = jobs.at(0).pipeline->name;
  return options.part ? fmt::format("{}.{}.{}", name, options.root.value_or(0), *options.part) : name;
}

// One try at a pass. Its members are in the order that they must be read in.
class Attempt {
 public:
  Attempt(const Database& lake, const Database& graph, const IndexOptions& options, IndexReport& report)
      : options_(options),
        report_(report),
        jobs_(SelectJobs(ontology_, options.only)),
        lease_(graph, LeaseScope(jobs_, options)),
        graph_(lease_.database()),
        watermark_(lake.store.Now()),
        lake_(lake) {}

  void Run() {
    RequireLake(lake_);
    if (worker() || options_.depth == Depth::kVerify) RequireCurrentSchema();
    // Workers go by what was recorded while none was at work, so that they all agree.
    if (worker()) namespaces_ = ReadNamespaceStates(graph_);
    enabled_ = worker() ? EnabledIn(namespaces_) : EnabledRoots(lake_);
    if (options_.root && !Contains(enabled_, *options_.root)) {
      throw Error({.what = fmt::format("the namespace {} is not enabled", *options_.root),
                   .fix = fmt::format("see why with `weft status --namespace {}`", *options_.root)});
    }
    report_ = {.namespaces = options_.root ? 1 : enabled_.size(), .rows_written = report_.rows_written};
    if (!worker()) Staging::DropLeftovers(graph_);
    if (options_.depth == Depth::kVerify) return Verify();
    options_.part || options_.depth == Depth::kAudit ? DoOneRange() : Follow();
  }

 private:
  using Work = std::vector<std::function<void()>>;

  [[nodiscard]] bool worker() const { return options_.role == Role::kWorker; }
  [[nodiscard]] bool complete() const { return options_.only.empty() && !options_.root; }

  void RequireCurrentSchema() const {
    const SchemaState state = RequireKnownSchema(graph_, ontology_);
    if (state.current) return;
    throw Error({.what = "the graph is not at this weft's schema version",
                 .cause = state.version == ontology_.version()
                              ? "it lacks some tables, or another build made them"
                              : fmt::format("it has version {}, and this weft {}", state.version, ontology_.version()),
                 .fix = "run `weft migrate`, then `weft index`"});
  }

  void Verify() {
    Work work;
    for (Job& job : jobs_) {
      job.plan.rebuild = job.pipeline->global() ? Ids{kGlobalRoot} : options_.root ? Ids{*options_.root} : enabled_;
      if (job.plan.loads()) work.emplace_back([&] { RunJob(job, nullptr, [](JobRun& run) { run.Verify(); }); });
    }
    if (complete()) work.emplace_back([&] { RemoveStrays(); });
    RunTogether(work, PipelinesAtOnce(lake_));
  }

  void DoOneRange() {
    FindLostTables(jobs_, lake_, graph_);
    const Job& job = jobs_.front();
    Checkpoints checkpoints(graph_, watermark_, job.pipeline->name);
    // Its load starts again under the new definition.
    if (checkpoints.FingerprintOf(*job.pipeline) != Fingerprint(lake_, job, options_.notes)) return;
    const auto step = [&](JobRun& run) {
      if (!options_.part) return run.Audit(checkpoints, watermark_);
      report_.unfinished = !run.LoadPart(checkpoints, options_.root.value_or(0), *options_.part);
    };
    RunAndSave({[&] { RunJob(job, &checkpoints, step); }}, checkpoints);
  }

  void Follow() {
    const bool upgrading = !worker() && !Migrate(graph_, ontology_).backfilled;
    if (!worker()) namespaces_ = RecordNamespaceStates(graph_, enabled_, watermark_);
    Checkpoints checkpoints(graph_, watermark_, worker() ? jobs_.front().pipeline->name : "");
    const bool first =
        std::ranges::all_of(jobs_, [&](const Job& job) { return checkpoints.FingerprintOf(*job.pipeline) == 0; });
    // Planning leaves the processor idle. A pipeline that needs a survey which failed tries it again, and reports it.
    std::future<void> surveyed;
    if (first && options_.role == Role::kCommand)
      surveyed = std::async(std::launch::async, [this, table = LargestTable()] { lake_.Survey(table); });
    FindLostTables(jobs_, lake_, graph_);
    const Batches batches = PlanJobs(jobs_, lake_, checkpoints, namespaces_, watermark_, options_);
    checkpoints.Save();
    Work work;
    for (const Job& job : jobs_) {
      for (const Id root : job.plan.corrupt) {
        Log(fmt::format("warning: the checkpoint {} has a corrupt cursor; deriving its rows again",
                        KeyOf(*job.pipeline, root)));
      }
      report_.rows_written.try_emplace(job.pipeline->name);
      work.emplace_back([&, changes = ChangesFor(job, batches)] { FollowJob(job, changes, batches, checkpoints); });
    }
    // An upgrade can retire a type of edge. A first load leaves nothing to search for.
    if (complete() && (options_.depth == Depth::kRebuild || (upgrading && !first)))
      work.emplace_back([&] { RemoveStrays(); });
    RunAndSave(work, checkpoints);
    if (!complete() || report_.unfinished) return;
    if (upgrading) MarkBackfilled(graph_, ontology_);
    // Only now, since other namespaces find what they must drop through a frozen one's rows.
    report_.purged = SchedulePurges(lake_, graph_, namespaces_, watermark_, options_.grace);
    PurgeNamespaces(graph_, ontology_, report_.purged);
  }

  [[nodiscard]] std::string LargestTable() const {
    std::set<std::string> tables;
    for (const Job& job : jobs_) tables.insert(job.tables.begin(), job.tables.end());
    return std::ranges::max(tables, {}, [&](const std::string& table) { return lake_.Size(table); });
  }

  void RunAndSave(const Work& work, Checkpoints& checkpoints) const {
    try {
      RunTogether(work, PipelinesAtOnce(lake_));
    } catch (const Error&) {
      checkpoints.Save();
      throw;
    }
    checkpoints.Save();
  }

  // Null if none concern the job. Pipelines that stopped at the same point share one view of what changed since.
  Changes* ChangesFor(const Job& job, const Batches& batches) {
    const auto point = [](const Job& of) { return std::tuple(of.plan.since, of.plan.switched, of.plan.finished_at); };
    const Plan& plan = job.plan;
    if (plan.update.empty() ||
        (plan.switched.empty() && batches.Unfinished(job.tables, plan.since, plan.finished).empty()))
      return nullptr;
    if (const auto known = views_.find(point(job)); known != views_.end()) return &known->second;
    Arrivals arrivals;
    for (const Job& other : jobs_) {
      if (point(other) == point(job)) arrivals.merge(batches.Unfinished(other.tables, plan.since, other.plan.finished));
    }
    return &views_.try_emplace(point(job), lake_, arrivals, plan.switched).first->second;
  }

  void FollowJob(const Job& job, Changes* changes, const Batches& batches, Checkpoints& checkpoints) {
    const Ids seen = batches.InOverlap(job.tables);
    Guarded(job, &checkpoints, [&] { batches.RequireListed(job.tables); });
    bool done = job.plan.split.empty();
    if (job.plan.loads() || changes != nullptr) {
      RunJob(job, &checkpoints, [&](JobRun& run) { done = run.Follow(checkpoints, changes, seen, watermark_); });
    } else {
      checkpoints.Finish(*job.pipeline, job.plan, std::nullopt, seen);
    }
    const std::lock_guard lock(mutex_);
    report_.unfinished |= !done;
    report_.found_changes |= changes != nullptr;
  }

  void RunJob(const Job& job, Checkpoints* checkpoints, const std::function<void(JobRun&)>& action) {
    const Timer timer(kPipelineDuration, {{"entity", job.pipeline->name}});
    GraphWriter writer(graph_, job.pipeline, options_.depth == Depth::kVerify);
    const std::shared_ptr<void> accounted(nullptr, [&](void* /*unused*/) { Account(job.pipeline->name, writer); });
    Guarded(job, checkpoints, [&] {
      const Pass pass{ontology_, lake_, graph_, enabled_, AllPlaces(), worker()};
      JobRun run(pass, job, options_, writer, report_.drift);
      action(run);
    });
  }

  static void Guarded(const Job& job, Checkpoints* checkpoints, const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      Problem problem = error.problem();
      if (checkpoints != nullptr) checkpoints->Fail(*job.pipeline, problem.what + ": " + problem.cause);
      problem.state = "the pipeline " + job.pipeline->name + " did not finish; the others were not held up";
      throw Error(problem);
    }
  }

  // An idle pass does not need them.
  const Places& AllPlaces() {
    const std::lock_guard lock(mutex_);
    return places_ ? *places_ : places_.emplace(lake_, enabled_);
  }

  // Rows that no pipeline would look at: those with no valid path, and edges of a type that the ontology lacks.
  void RemoveStrays() {
    GraphWriter writer(graph_, nullptr, options_.depth == Depth::kVerify);
    std::set<std::string> known;
    for (const EdgeType& type : ontology_.edges()) known.insert(Join({type.kind, type.from->name, type.to->name}));
    std::vector<Sql> unknown;
    graph_.store.ForEachRow(
        {"SELECT relationship_kind, source_kind, target_kind FROM {} GROUP BY ALL", {graph_.Table(EdgeTable().name)}},
        [&](const Row& row) {
          if (known.contains(Join({row.Text(0), row.Text(1), row.Text(2)}))) return;
          unknown.push_back({"relationship_kind = {} AND source_kind = {} AND target_kind = {}",
                             {Sql::Value(row.View(0)), Sql::Value(row.View(1)), Sql::Value(row.View(2))}});
        });
    for (const VersionedTable* table : PlacedTables(ontology_)) writer.Clear(*table, UnderRoots({0}));
    if (!unknown.empty()) writer.Clear(EdgeTable(), Sql::All({Sql::Any(unknown), UnderRoots(enabled_)}));
    if (writer.rows_written() > 0 || !writer.discrepancies().empty()) Account("(none)", writer);
  }

  void Account(const std::string& pipeline, const GraphWriter& writer) {
    const std::lock_guard lock(mutex_);
    report_.rows_written[pipeline] += writer.rows_written();
    Merge(report_.discrepancies, writer.discrepancies());
  }

  const IndexOptions& options_;
  const Ontology& ontology_ = options_.ontology == nullptr ? Ontology::Builtin() : *options_.ontology;
  IndexReport& report_;
  std::vector<Job> jobs_;
  const Lease lease_;
  const Database graph_;
  const Micros watermark_;
  LakeReader lake_;
  NamespaceStates namespaces_;
  Ids enabled_;
  std::optional<Places> places_;
  std::map<std::tuple<Micros, Ids, Micros>, Changes> views_;
  std::mutex mutex_;
};

}  // namespace

// A stream that fails half way cannot be read again by itself, so the pass is. Checkpoints keep what it finished.
IndexReport Index(const Database& lake, const Database& graph, const IndexOptions& options) {
  IndexReport report;
  for (std::chrono::milliseconds wait(100);; wait *= 2) {
    try {
      Attempt(lake, graph, options, report).Run();
      return report;
    } catch (const Error& error) {
      if (!error.problem().may_pass || wait.count() > 400) throw;
      Log(fmt::format("warning: {}; trying again in {} ms", error.problem().what, wait.count()));
      std::this_thread::sleep_for(wait);
    }
  }
}

}  // namespace weft
