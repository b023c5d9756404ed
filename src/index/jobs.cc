#include "index/jobs.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "index/notes/note_pipeline.h"
#include "ontology/definition.h"

namespace weft {

std::set<std::string> TablesReadBy(const Pipeline& pipeline) {
  std::set<std::string> tables = pipeline.name == kSystemNote ? NoteSources(pipeline) : SourcesOf(pipeline);
  if (!pipeline.global()) tables.insert({kProjectPaths, kNamespacePaths});
  return tables;
}

bool HasInput(const LakeReader& lake, const Pipeline& pipeline) {
  const std::set<std::string> tables = pipeline.name == kSystemNote ? NoteSources(pipeline) : DrivingTablesOf(pipeline);
  return std::ranges::any_of(tables, [&](const std::string& table) { return lake.Size(table) > 0; });
}

Id Fingerprint(const LakeReader& lake, const Job& job, const NoteOptions& notes) {
  std::string definition = DefinitionOf(*job.pipeline);
  if (job.pipeline->name == kSystemNote) definition += NoteDefinition(notes);
  // A column that the lake gains or loses changes rows that have no new version.
  for (const std::string& table : job.tables) {
    for (const std::string& column : lake.AbsentColumns(table)) definition.append(table).append(column);
  }
  for (const std::string& table : job.lost) definition.append(" lost ").append(table);
  return StableId(definition);
}

std::vector<Job> SelectJobs(const Ontology& ontology, const std::vector<std::string>& only) {
  std::vector<std::string> names;
  std::vector<Job> jobs;
  for (const Pipeline& pipeline : ontology.pipelines()) {
    names.push_back(pipeline.name);
    if (!only.empty() && std::ranges::find(only, Lower(pipeline.name), Lower) == only.end()) continue;
    jobs.insert(pipeline.name == kSystemNote ? jobs.begin() : jobs.end(), {&pipeline, TablesReadBy(pipeline)});
  }
  for (const std::string& name : only) {
    if (std::ranges::find(names, Lower(name), Lower) != names.end()) continue;
    throw Error({.what = fmt::format("no pipeline is named \"{}\"", name), .fix = "give --only any of " + Join(names)});
  }
  return jobs;
}

Batches PlanJobs(std::vector<Job>& jobs, const LakeReader& lake, Checkpoints& checkpoints,
                 const NamespaceStates& namespaces, Micros watermark, const IndexOptions& options) {
  std::erase_if(jobs, [&](const Job& job) {
    return options.depth == Depth::kFollow && checkpoints.FingerprintOf(*job.pipeline) == 0 &&
           !HasInput(lake, *job.pipeline);
  });
  std::map<std::string, Micros> since;
  for (Job& job : jobs) {
    job.plan = checkpoints.PlanFor(*job.pipeline, Fingerprint(lake, job, options.notes), namespaces, options);
    for (const std::string& table : job.tables) {
      Micros& earliest = since.try_emplace(table, job.plan.since).first->second;
      earliest = std::min(earliest, job.plan.since);
    }
  }
  return {lake, since, watermark, options.overlap};
}

}  // namespace weft
