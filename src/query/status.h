// What the graph holds, and what gave no edge.
#pragma once

#include "query/links.h"

namespace weft {

struct GraphSize {
  Tally nodes;       // By type.
  Tally edges;       // By kind.
  Tally unresolved;  // By reason.
};

GraphSize MeasureGraph(const Database& graph);

struct Drift {
  Tally unknown_actions;   // Notes, by action.
  Tally unknown_wordings;  // The same.
};

Drift MeasureDrift(const Database& lake, const Database& graph);

// What the indexer would read and the lake lacks.
struct LakeGaps {
  std::vector<std::string> tables;
  std::map<std::string, std::vector<std::string>> columns;  // By table.
  std::vector<std::string> unreadable;                      // Tables that lack their key or version.
};

LakeGaps FindGaps(const Database& lake);

}  // namespace weft
