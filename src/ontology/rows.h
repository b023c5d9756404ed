// `FROM ... WHERE ...` over the lake's live rows of a node type or of a rule, with their sides joined.
// A filter must not name a side.
#pragma once

#include <string>

#include "lake/reader.h"
#include "ontology/ontology.h"

namespace weft {

// Only the sides that the expressions in `uses` name are joined.
Sql FromNodeRows(LakeReader& lake, const NodeType& node, const RowFilter& filter, const std::string& uses,
                 const Sql& join = {});
Sql FromRuleRows(LakeReader& lake, const EdgeRule& rule, const RowFilter& filter, const Sql& join = {});

// All that a rule evaluates on a row.
std::string ExpressionsOf(const EdgeRule& rule);

}  // namespace weft
