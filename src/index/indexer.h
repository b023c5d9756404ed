// Brings the graph up to date with the lake.
//
// The graph is a function of the lake. Each graph row has one owner, a node. A pass finds the owners that changes can
// affect, derives their rows again from the lake alone, and writes the difference from what is stored. A first load is
// the same with every owner.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "index/graph_writer.h"
#include "index/options.h"
#include "store/store.h"

namespace weft {

// Notes that gave no edge because GitLab has moved on, by action.
struct NoteDrift {
  std::map<std::string, std::uint64_t> unknown_actions;
  std::map<std::string, std::uint64_t> unknown_wordings;
};

struct IndexReport {
  std::size_t namespaces = 0;
  std::map<std::string, std::uint64_t> rows_written;  // By pipeline, tombstones included.
  NoteDrift drift;
  Discrepancies discrepancies;  // Of a pass that only verifies.
  Ids purged;                   // Top-level namespaces whose grace ran out.
  bool found_changes = false;
  bool unfinished = false;  // Some of a load is left, which only a service does.
};

// One pass. Creates the graph's tables if need be, and holds its lease meanwhile.
// A pipeline that fails stops no other; the first failure is thrown once all have ended.
// A failure that may pass is tried again after 100, 200 and 400 ms.
IndexReport Index(const Database& lake, const Database& graph, const IndexOptions& options);

}  // namespace weft
