// The SQL that derives nodes and edges from the lake. None of it reads the graph.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "lake/reader.h"
#include "ontology/node_sets.h"

namespace weft {

// Which owners to derive.
struct Selection {
  Sql places;                      // A table of (_place, _path): where the owners may be.
  Sql enabled;                     // A set of places: where other ends may be.
  Sql within;                      // The set of those places, if they are only some of the enabled ones.
  std::optional<NodeSets> owners;  // Absent for all of them.
};

// The columns of the node's table.
Sql SelectNodes(LakeReader& lake, const NodeType& node, const Selection& selection);

// The columns of gl_edge, one row an edge. Empty if the lake has no row that could support one.
Sql SelectEdges(LakeReader& lake, const Pipeline& pipeline, const Selection& selection);

// `FROM ... WHERE ...` over the live rows of a node type or of a rule, in which the expressions that `uses` holds
// can be evaluated. The filter must not name a side table.
Sql FromNodeRows(LakeReader& lake, const NodeType& node, const RowFilter& filter, const std::string& uses,
                 const Sql& join = {});
Sql FromRuleRows(LakeReader& lake, const EdgeRule& rule, const RowFilter& filter, const Sql& join = {});

// The lake tables whose changes can change what the pipeline derives.
std::set<std::string> SourcesOf(const Pipeline& pipeline);

// Text that differs between any two definitions of a pipeline that derive different rows.
std::string DefinitionOf(const Pipeline& pipeline);

}  // namespace weft
