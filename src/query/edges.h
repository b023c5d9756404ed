// Reads the edges around some nodes. gl_edge is sorted by its owner's path, so a node's own edges are a lookup, and
// the rest a scan of one column unless an EdgeDirectory says where they are.
#pragma once

#include <set>

#include "query/nodes.h"

namespace weft {

using EdgeTypes = std::vector<const EdgeType*>;

// Nearly everything meets at a user, project, group, label, milestone, runner or environment.
bool IsHub(const std::string& type);

// Those of these kinds; all for none.
EdgeTypes EdgeTypesOf(const std::set<std::string>& kinds);

// For FROM: the live edges of those types that touch one of `nodes`. With `other`, only those that touch it too.
Sql EdgesAround(const NodeReader& reader, const std::vector<NodeCard>& nodes, const EdgeTypes& types,
                const NodeCard* other = nullptr);

struct Edge {
  const EdgeType* type = nullptr;
  NodeCard source, target;  // Not described. The owner has its path.
  std::vector<std::string> link_types;
  Micros created_at = 0;
};

// `edges` is for FROM. They come oldest first.
std::vector<Edge> ReadEdges(const Database& graph, const Sql& edges, std::uint64_t limit = INT64_MAX);
// Describes both ends.
void DescribeEnds(NodeReader& nodes, std::vector<Edge>& edges);

// Null if the ontology has none such.
const EdgeType* FindEdgeType(std::string_view kind, std::string_view from, std::string_view to);

}  // namespace weft
