// Which pipelines a pass has, what each reads, and what each must do.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "index/batches.h"
#include "index/checkpoints.h"

namespace weft {

struct Job {
  const Pipeline* pipeline = nullptr;
  std::set<std::string> tables;  // All whose changes concern it.
  std::set<std::string> lost;    // Those of them that had rows, and have none.
  Plan plan;
};

// The lake tables that a pipeline reads, besides the enrolments.
std::set<std::string> TablesReadBy(const Pipeline& pipeline);

// Whether the lake has any row that it could derive something from. Until then it keeps no checkpoints.
bool HasInput(const LakeReader& lake, const Pipeline& pipeline);

// Differs between any two definitions, settings and sets of lake columns under which the job derives different rows.
Id Fingerprint(const LakeReader& lake, const Job& job, const NoteOptions& notes);

// Those named, in any letter case, or all. The longest comes first. Throws on an unknown name.
std::vector<Job> SelectJobs(const Ontology& ontology, const std::vector<std::string>& only);

// Fills in the plans, and drops the jobs that have never had input. Returns what arrived in the plans' windows.
Batches PlanJobs(std::vector<Job>& jobs, const LakeReader& lake, Checkpoints& checkpoints,
                 const NamespaceStates& namespaces, Micros watermark, const IndexOptions& options);

}  // namespace weft
