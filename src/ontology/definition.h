// What a pipeline depends on.
#pragma once

#include <set>
#include <string>

#include "ontology/ontology.h"

namespace weft {

// The lake tables whose changes can change what the pipeline derives.
std::set<std::string> SourcesOf(const Pipeline& pipeline);
// Those without whose rows its node type and rules give nothing.
std::set<std::string> DrivingTablesOf(const Pipeline& pipeline);

// Text that differs between any two definitions of a pipeline that derive different rows.
std::string DefinitionOf(const Pipeline& pipeline);

}  // namespace weft
