// A node's edges, and the references that give none.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "query/nodes.h"
#include "query/tally.h"

namespace weft {

struct Link {
  NodeCard node;  // The other end.
  std::vector<std::string> link_types;
  Micros created_at = 0;
};

struct LinkGroup {
  std::string kind;
  bool outgoing = false;
  std::uint64_t total = 0;
  std::vector<Link> links;  // Oldest first.
};

struct LinkFilter {
  std::set<std::string> kinds;                  // Empty for all.
  std::optional<bool> outgoing;                 // Absent for both directions.
  std::uint64_t limit = INT64_MAX, offset = 0;  // Within each group.
};

// In the order of the ontology's headings.
std::vector<LinkGroup> LinksOf(NodeReader& nodes, const NodeCard& node, const LinkFilter& filter);

struct UnresolvedReference {
  NodeCard owner;  // Has only its type and id if it is not in the graph.
  Id note = 0;
  std::string kind, link_type, reference, reason, wanted_path;
  Micros created_at = 0;
};

// Those of `owner`, or with null all of them.
std::vector<UnresolvedReference> UnresolvedOf(const Database& graph, const NodeCard* owner, std::uint64_t limit);

// The projects that notes refer to and the lake lacks, most wanted first.
Tally MissingProjects(const Database& graph, std::uint64_t limit);

// The reference of the item in `project` that most other things mention or close.
std::optional<std::string> BusiestItem(const Database& graph, Id project);

}  // namespace weft
