#include "index/indexer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "index/checkpoints.h"
#include "index/notes/note_pipeline.h"
#include "index/rule_pipeline.h"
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
    jobs.push_back({&pipeline, TablesReadBy(pipeline)});
  }
  for (const std::string& name : only) {
    if (std::ranges::find(names, Lower(name), Lower) != names.end()) continue;
    throw Error({.what = fmt::format("no pipeline is named \"{}\"", name), .fix = "give --only any of " + Join(names)});
  }
  return jobs;
}

void RequireLake(const LakeReader& lake) {
  if (std::ranges::any_of(LakeTableNames(), [&](const std::string& table) { return lake.Exists(table); })) return;
  throw Error({.what = "there is nothing to index",
               .cause = fmt::format("the database \"{}\" has no lake tables", lake.name()),
               .fix = "run `weft import FILE` or `weft demo`, or name Siphon's database with --lake-db"});
}

// Pipelines that stopped at the same point share one view of what changed since.
void FindChanges(LakeReader& lake, std::vector<Job>& jobs, std::map<std::pair<Micros, Ids>, Changes>& views) {
  std::set<std::string> tables;
  for (const Job& job : jobs) tables.insert(job.sources.begin(), job.sources.end());
  for (Job& job : jobs) {
    const Plan& plan = job.plan;
    if (plan.update.empty()) continue;
    Changes& changes =
        views.try_emplace({plan.since, plan.unsettled}, lake, tables, plan.since, plan.unsettled).first->second;
    const bool moved = !job.pipeline->global() && !changes.places().empty();
    if (moved || std::ranges::any_of(job.sources, [&](const auto& table) { return changes.Touches(table); })) {
      job.changes = &changes;
    }
  }
}

std::uint64_t RunRules(const Pass& pass, const Job& job) {
  std::uint64_t written = 0;
  if (!job.plan.rebuild.empty()) written += RebuildByRules(pass, *job.pipeline, job.plan.rebuild);
  if (job.changes != nullptr) written += UpdateByRules(pass, *job.pipeline, job.plan.update, *job.changes);
  return written;
}

std::uint64_t RunNotes(NotePipeline notes, const Job& job) {
  if (!job.plan.rebuild.empty()) notes.Rebuild(job.plan.rebuild);
  if (job.changes != nullptr) notes.Update(*job.changes, job.plan.update);
  return notes.rows_written();
}

}  // namespace

std::set<std::string> TablesReadBy(const Pipeline& pipeline) {
  return pipeline.name == kSystemNote ? NoteSources(pipeline) : SourcesOf(pipeline);
}

IndexReport Index(const Database& lake_database, const Database& graph, const IndexOptions& options) {
  const Ontology& ontology = Ontology::Builtin();
  std::vector<Job> jobs = SelectJobs(ontology, options.only);
  const Lease lease(graph);
  const Micros watermark = lake_database.store.Now();
  LakeReader lake(lake_database);
  RequireLake(lake);
  Staging::DropLeftovers(graph);
  EnsureTables(graph, GraphTables(ontology));
  const Ids enabled = EnabledRoots(lake);
  if (options.root && !Contains(enabled, *options.root)) {
    throw Error({.what = fmt::format("the namespace {} is not enabled", *options.root),
                 .cause = fmt::format("it is not a top-level namespace with a live row in {}", kEnrolments),
                 .fix = "enrol it, or give --namespace the id of one that is"});
  }

  Checkpoints checkpoints(graph, watermark);
  for (Job& job : jobs) {
    std::string definition = DefinitionOf(*job.pipeline);
    if (job.pipeline->name == kSystemNote) definition += NoteDefinition(options.notes);
    job.plan = checkpoints.PlanFor(*job.pipeline, StableId(definition), enabled, options.root.value_or(0));
    job.plan.since -= options.overlap;
  }
  checkpoints.Save();
  std::map<std::pair<Micros, Ids>, Changes> views;
  FindChanges(lake, jobs, views);

  IndexReport report{.namespaces = options.root ? 1 : enabled.size()};
  std::optional<Places> places;
  std::vector<std::function<void()>> work;
  for (const Job& job : jobs) {
    std::uint64_t& written = report.rows_written[job.pipeline->name];
    if (job.plan.rebuild.empty() && job.changes == nullptr) {
      checkpoints.Finish(*job.pipeline, job.plan, false);
      continue;
    }
    if (!places) places.emplace(lake, enabled);
    work.emplace_back([&, pass = Pass{ontology, lake, graph, enabled, *places}] {
      const auto before_writing = [&] {
        lease.Confirm();
        checkpoints.BeginWriting(*job.pipeline);
      };
      lease.Confirm();
      written = job.pipeline->name == kSystemNote
                    ? RunNotes({pass, *job.pipeline, options.notes, report.drift, before_writing}, job)
                    : RunRules(pass, job);
      lease.Confirm();
      checkpoints.Finish(*job.pipeline, job.plan, job.changes != nullptr);
      if (!job.plan.rebuild.empty()) checkpoints.Save();
    });
  }
  try {
    RunTogether(work, kPipelinesAtOnce);
  } catch (const Error&) {
    checkpoints.Save();
    throw;
  }
  checkpoints.Save();
  return report;
}

}  // namespace weft
