// Walks over several edges: the shortest chain between two nodes, and all that lies near one.
#pragma once

#include "query/edges.h"
#include "query/links.h"

namespace weft {

// A walk stops at a hub.
struct WalkRules {
  std::set<std::string> kinds;    // Empty for all.
  std::set<std::string> through;  // The types of hub that it may pass after all.
};

// From names as a user writes them. Throws on an unknown one.
WalkRules WalkRulesOf(const std::vector<std::string>& kinds, const std::vector<std::string>& through);

// One edge of a walk, which may go against the edge's direction.
struct Step {
  Edge edge;
  bool forward = true;
  std::int64_t depth = 1;

  [[nodiscard]] const NodeCard& from() const { return forward ? edge.source : edge.target; }
  [[nodiscard]] const NodeCard& to() const { return forward ? edge.target : edge.source; }
};

// Absent if there is no chain of at most `most_steps`.
std::optional<std::vector<Step>> ShortestPath(NodeReader& nodes, const NodeCard& from, const NodeCard& to,
                                              const WalkRules& rules, std::int64_t most_steps);

struct Neighbourhood {
  std::vector<Step> steps;  // By depth. Each edge comes once.
  bool cut_short = false;
};

// `groups` are the centre's links, which are depth 1. Unless `with_confidential`, such nodes are not entered.
Neighbourhood WalkOut(NodeReader& nodes, const NodeCard& centre, const std::vector<LinkGroup>& groups,
                      const WalkRules& rules, std::int64_t depth, bool with_confidential);

}  // namespace weft
