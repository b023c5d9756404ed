// How far indexing has come in each top-level namespace, and why not further.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/links.h"

namespace weft {

struct PipelineProgress {
  std::string pipeline;
  std::string state;  // "no data", "not started", "loading", "corrupt cursor", "behind" or "current".
  Micros watermark = 0;
  Micros lag = 0;  // From the watermark to now, if the lake has changed since; else 0.
  std::string last_error;
};

struct NamespaceProgress {
  Id id = 0;  // 0 for the pipelines that are global.
  std::string path;
  std::string problem;  // Why it is not indexed; empty if it is.
  std::optional<Micros> purge_due;
  bool purged = false;
  std::vector<PipelineProgress> pipelines;
};

struct IndexingProgress {
  std::vector<NamespaceProgress> namespaces;
  bool writer_at_work = false;
  Tally unplaced;  // Live lake rows whose project or namespace the lake lacks, by node type.
};

// Covers the namespaces that the lake enrols or the graph remembers, or only `root`.
IndexingProgress ReadProgress(const Database& lake, const Database& graph, std::optional<Id> root);

}  // namespace weft
