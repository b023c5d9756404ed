// The SQL that derives nodes and edges from the lake. None of it reads the graph.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "ontology/node_sets.h"
#include "ontology/rows.h"

namespace weft {

// Where the rows of some places lie in one lake table, which spares scanning the rest of it.
struct Filing {
  std::string table;
  Sql paths;  // A condition on traversal_path.

  [[nodiscard]] Sql In(std::string_view source) const { return source == table ? paths : "true"; }
};

// Which owners to derive.
struct Selection {
  Sql places;                      // A table of (_place, _path): where the owners may be.
  Sql everywhere;                  // The same for all enabled places, where other ends may be.
  bool everything = false;         // The two are equal.
  std::optional<NodeSets> owners;  // Absent for all of them.
  Filing filing;                   // Of `places`.
};

// What the selected owners' rules name as their other ends.
struct NamedEnds {
  NodeSets missing;
  std::set<const EdgeRule*> fruitful;  // The rules that may name one that exists.
};

// The columns of the node's table.
Sql SelectNodes(LakeReader& lake, const NodeType& node, const Selection& selection);

NamedEnds FindNamedEnds(LakeReader& lake, const Pipeline& pipeline, const Selection& selection);

// The columns of gl_edge, one row an edge. Every end counts as existing but those that `ends` lists as missing, so
// the list is exact even while the lake changes. Empty if no rule can give an edge.
Sql SelectEdges(LakeReader& lake, const Pipeline& pipeline, const Selection& selection, const NamedEnds& ends);

// (_kind, _id, _path): the missing ends, with the paths of owners that name them.
Sql SelectWaitingOwners(LakeReader& lake, const Pipeline& pipeline, const Selection& selection, const NamedEnds& ends);

// `FROM ... WHERE ...` over the nodes of a type that exist.
Sql FromExisting(LakeReader& lake, const NodeType& type, const Sql& id_condition, const Sql& everywhere);

// The id of the top-level namespace in a traversal path.
Sql RootOfPath(const Sql& path);

}  // namespace weft
