#include "index/indexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/error.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/text.h"
#include "index/checkpoints.h"
#include "index/notes/note_pipeline.h"
#include "index/rule_pipeline.h"
#include "index/schema_version.h"
#include "ontology/definition.h"
#include "ontology/graph_tables.h"
#include "store/lease.h"
#include "store/staging.h"

namespace weft {
namespace {

// Each pipeline's queries are parallel already; a second one fills the gaps between them.
constexpr std::size_t kPipelinesAtOnce = 2;

struct Job {
  const Pipeline* pipeline = nullptr;
  std::set<std::string> sources;
  Plan plan;
  Changes* changes = nullptr;  // Null if none concern it.
};

std::vector<Job> SelectJobs(const Ontology& ontology, const std::vector<std::string>& only) {
  std::vector<std::string> names;
  std::vector<Job> jobs;
  for (const Pipeline& pipeline : ontology.pipelines()) {
    names.push_back(pipeline.name);
    if (!only.empty() && std::ranges::find(only, Lower(pipeline.name), Lower) == only.end()) continue;
    // The longest goes first, so that the others run beside it.
    jobs.insert(pipeline.name == kSystemNote ? jobs.begin() : jobs.end(), {&pipeline, TablesReadBy(pipeline)});
  }
  for (const std::string& name : only) {
    if (std::ranges::find(names, Lower(name), Lower) != names.end()) continue;
    throw Error({.what = fmt::format("no pipeline is named \"{}\"", name), .fix = "give --only any of " + Join(names)});
  }
  return jobs;
}

Ids RequireRoots(LakeReader& lake, const IndexOptions& options) {
  if (std::ranges::none_of(LakeTableNames(), [&](const std::string& table) { return lake.Exists(table); })) {
    throw Error({.what = "there is nothing to index",
                 .cause = fmt::format("the database \"{}\" has no lake tables", lake.name()),
                 .fix = "run `weft import FILE` or `weft demo`, or name Siphon's database with --lake-db"});
  }
  // Going on would take every project for deleted.
  if ((!lake.Exists(kProjectPaths) || lake.Unreadable(kProjectPaths)) && lake.Size("siphon_projects") > 0 &&
      lake.Size(kEnrolments) > 0) {
    throw Error({.what = fmt::format("the lake has projects, but no readable table {}", kProjectPaths),
                 .state = "nothing was changed",
                 .fix = "restore that table, or weft's right to read it"});
  }
  Ids enabled = EnabledRoots(lake);
  if (!options.root || Contains(enabled, *options.root)) return enabled;
  throw Error({.what = fmt::format("the namespace {} is not enabled", *options.root),
               .fix = fmt::format("see why with `weft status --namespace {}`", *options.root)});
}

// One try at a pass. Its members are in the order that they must be read in.
class Attempt {
 public:
  Attempt(const Database& lake, const Database& graph, const IndexOptions& options, IndexReport& report)
      : options_(options),
        report_(report),
        graph_(graph),
        jobs_(SelectJobs(ontology_, options.only)),
        lease_(graph),
        watermark_(lake.store.Now()),
        lake_(lake),
        enabled_(RequireRoots(lake_, options)) {}

  void Run() {
    report_.namespaces = options_.root ? 1 : enabled_.size();
    report_.drift = {};
    report_.discrepancies.clear();
    Staging::DropLeftovers(graph_);
    if (verifying()) {
      RequireCurrentSchema();
      for (Job& job : jobs_)
        job.plan.rebuild = job.pipeline->global() ? Ids{kGlobalRoot} : options_.root ? Ids{*options_.root} : enabled_;
      RunJobs(nullptr);
    } else {
      Follow();
    }
  }

 private:
  [[nodiscard]] bool verifying() const { return options_.depth == Depth::kVerify; }
  [[nodiscard]] bool complete() const { return options_.only.empty() && !options_.root; }

  void RequireCurrentSchema() const {
    if (RequireKnownSchema(graph_, ontology_).version == ontology_.version()) return;
    throw Error({.what = "the graph is not at this weft's schema version", .fix = "run `weft index` first"});
  }

  void Follow() {
    upgrading_ = !Migrate(graph_, ontology_).backfilled;
    const NamespaceStates namespaces = RecordNamespaceStates(graph_, enabled_, watermark_);
    Checkpoints checkpoints(graph_, watermark_);
    const bool fresh =
        std::ranges::none_of(ontology_.pipelines(), [&](const auto& p) { return checkpoints.HasRun(p); });
    if (options_.depth == Depth::kFollow) {
      std::erase_if(
          jobs_, [&](const Job& job) { return !checkpoints.HasRun(*job.pipeline) && !HasInput(lake_, *job.pipeline); });
    }
    for (Job& job : jobs_) job.plan = checkpoints.PlanFor(*job.pipeline, Fingerprint(job), namespaces, options_);
    // An upgrade can retire a type of edge. Those of a first load need no search.
    seek_strays_ |= upgrading_ && !fresh;
    checkpoints.Save();
    try {
      RunJobs(&checkpoints);
    } catch (const Error&) {
      checkpoints.Save();
      throw;
    }
    checkpoints.Save();
    if (complete() && upgrading_) MarkBackfilled(graph_, ontology_);
    // Only now, since other namespaces find what they must drop through a frozen one's rows.
    if (complete()) report_.purged = PurgeNamespaces(lake_, graph_, ontology_, namespaces, watermark_, options_.grace);
  }

  // A column that the lake gains or loses changes rows that have no new version.
  [[nodiscard]] Id Fingerprint(const Job& job) const {
    std::string definition = DefinitionOf(*job.pipeline);
    if (job.pipeline->name == kSystemNote) definition += NoteDefinition(options_.notes);
    for (const std::string& table : job.sources) {
      for (const std::string& column : lake_.AbsentColumns(table)) definition.append(table).append(column);
    }
    return StableId(definition);
  }

  // Pipelines that stopped at the same point share one view of what changed since.
  Changes* ChangesFor(const Job& job) {
    if (job.plan.update.empty()) return nullptr;
    std::set<std::string> tables;
    for (const Job& other : jobs_) tables.insert(other.sources.begin(), other.sources.end());
    const Plan& plan = job.plan;
    Changes& changes =
        views_.try_emplace({plan.since, plan.switched}, lake_, tables, Window{plan.since}, plan.switched).first->second;
    const bool moved = !job.pipeline->global() && !changes.places().empty();
    return moved || std::ranges::any_of(job.sources, [&](const auto& table) { return changes.Touches(table); })
               ? &changes
               : nullptr;
  }

  void RunJobs(Checkpoints* checkpoints) {
    std::vector<std::function<void()>> work;
    for (Job& job : jobs_) {
      report_.rows_written.try_emplace(job.pipeline->name);
      job.changes = ChangesFor(job);
      if (job.plan.loads() || job.changes != nullptr) {
        work.emplace_back([&] { RunJob(job, checkpoints); });
      } else if (checkpoints != nullptr) {
        checkpoints->Finish(*job.pipeline, job.plan, false);
      }
    }
    if (!work.empty()) places_.emplace(lake_, enabled_);
    if (complete() && seek_strays_) work.emplace_back([&] { RemoveStrays(); });
    RunTogether(work, kPipelinesAtOnce);
  }

  void RunJob(const Job& job, Checkpoints* checkpoints) {
    GraphWriter writer(graph_, verifying());
    try {
      if (places_) Derive({ontology_, lake_, graph_, enabled_, *places_}, job, writer, checkpoints);
    } catch (const Error& error) {
      Account(job.pipeline->name, writer);
      if (checkpoints != nullptr) checkpoints->Fail(*job.pipeline, error.problem().what + ": " + error.problem().cause);
      Problem problem = error.problem();
      problem.state = "the pipeline " + job.pipeline->name + " did not finish; the others were not held up";
      throw Error(problem);
    }
    Account(job.pipeline->name, writer);
  }

  void Derive(const Pass& pass, const Job& job, GraphWriter& writer, Checkpoints* checkpoints) {
    const Pipeline& pipeline = *job.pipeline;
    const Plan& plan = job.plan;
    const auto given = options_.paging.find(pipeline.name);
    const Paging paging = given == options_.paging.end() ? Paging() : given->second;
    lease_.Confirm();
    std::unique_ptr<PipelineRun> run = std::make_unique<RulePipeline>(pass, pipeline, writer);
    if (pipeline.name == kSystemNote)
      run = std::make_unique<NotePipeline>(pass, pipeline, writer, options_.notes, paging, report_.drift);

    if (plan.update.empty() && !verifying()) RecordAllLinkOwners(pass, run->Links());
    const auto load = [&](const Ids& roots, const std::string& start) {
      const std::vector<Range> ranges = CutRanges(pass, roots, start, run->weight(), paging);
      for (const std::string& table : ranges.size() > 1 ? job.sources : std::set<std::string>()) lake_.Survey(table);
      for (const Range& range : ranges) {
        run->Rebuild(range);
        lease_.Confirm();
        if (checkpoints == nullptr) continue;
        checkpoints->Advance(pipeline, plan, range);
        // What is quick to do again can wait for the end of the pass.
        if (ranges.size() > 1 || lake_.Size(run->weight().source) > kSmallTable) checkpoints->Save();
      }
    };
    for (const auto& [root, start] : plan.resume) load({root}, start);
    if (!plan.rebuild.empty()) load(plan.rebuild, "");
    if (job.changes != nullptr) FollowChanges(pass, job, *run, paging, *checkpoints);
    lease_.Confirm();
    if (checkpoints != nullptr) checkpoints->Finish(pipeline, plan, job.changes != nullptr);
  }

  // A window with more versions than a batch is taken in pages of time, with a cursor after each.
  void FollowChanges(const Pass& pass, const Job& job, PipelineRun& run, const Paging& paging,
                     Checkpoints& checkpoints) {
    const Plan& plan = job.plan;
    const auto update = [&](Changes& changes) {
      run.Update(changes, OwnersOfChangedLinks(pass, run.Links(), changes), plan.update);
    };
    if (job.changes->CountVersions(job.sources) <= paging.batch_size) return update(*job.changes);
    Window page{plan.since};
    Ids switched = plan.switched;
    for (const Micros cut : lake_.CutArrivals(job.sources, plan.since, paging.batch_size)) {
      if (cut >= watermark_) break;
      Changes changes(lake_, job.sources, {page.since, cut}, std::exchange(switched, {}));
      update(changes);
      lease_.Confirm();
      checkpoints.AdvanceWindow(*job.pipeline, plan, page.since = cut);
      checkpoints.Save();
    }
    Changes rest(lake_, job.sources, page, switched);
    update(rest);
  }

  // Rows that no pipeline would look at: those with no valid path, and edges of a type that the ontology lacks.
  void RemoveStrays() {
    GraphWriter writer(graph_, verifying());
    std::vector<Sql> known;
    for (const Pipeline& pipeline : ontology_.pipelines()) {
      for (const EdgeType* type : pipeline.edges) known.push_back(IsOfType(*type));
    }
    for (const VersionedTable* table : PlacedTables(ontology_)) writer.Clear(*table, UnderRoots({0}));
    writer.Clear(EdgeTable(), {"NOT {} AND {}", {Sql::Any(known), UnderRoots(enabled_)}});
    if (writer.rows_written() > 0 || !writer.discrepancies().empty()) Account("(none)", writer);
  }

  void Account(const std::string& pipeline, const GraphWriter& writer) {
    const std::lock_guard lock(report_mutex_);
    report_.rows_written[pipeline] += writer.rows_written();
    Merge(report_.discrepancies, writer.discrepancies());
  }

  const IndexOptions& options_;
  const Ontology& ontology_ = options_.ontology == nullptr ? Ontology::Builtin() : *options_.ontology;
  bool upgrading_ = false;
  bool seek_strays_ = options_.depth != Depth::kFollow;
  IndexReport& report_;
  const Database& graph_;
  std::vector<Job> jobs_;
  const Lease lease_;
  const Micros watermark_;
  LakeReader lake_;
  const Ids enabled_;
  std::optional<Places> places_;  // An idle pass does not need them.
  std::map<std::pair<Micros, Ids>, Changes> views_;
  std::mutex report_mutex_;
};

}  // namespace

std::set<std::string> TablesReadBy(const Pipeline& pipeline) {
  return pipeline.name == kSystemNote ? NoteSources(pipeline) : SourcesOf(pipeline);
}

bool HasInput(const LakeReader& lake, const Pipeline& pipeline) {
  const std::set<std::string> tables = pipeline.name == kSystemNote ? NoteSources(pipeline) : DrivingTablesOf(pipeline);
  return std::ranges::any_of(tables, [&](const std::string& table) { return lake.Size(table) > 0; });
}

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
