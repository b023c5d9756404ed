// The ontology, for scripts and agents.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace weft {

// {version, nodes, edges}: all of them, or the one with that name and, for a node, its edges. Throws if none has it.
nlohmann::ordered_json DescribeSchema(const std::string& name);

}  // namespace weft
