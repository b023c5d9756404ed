// Removes the graph's dead rows for good.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "store/store.h"

namespace weft {

// Old versions and tombstones go; no live row changes. Returns how many rows went from each table that lost any.
std::map<std::string, std::uint64_t> Cleanup(const Database& graph);

}  // namespace weft
