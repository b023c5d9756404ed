// Counts by name, in the order to show them.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "store/store.h"

namespace weft {

using Tally = std::vector<std::pair<std::string, std::uint64_t>>;

// The first column as text, with the second as a count.
inline Tally SelectTally(Store& store, const Sql& select) {
  Tally tally;
  store.ForEachRow(select, [&](const Row& row) { tally.emplace_back(row.Text(0), row.Int(1)); });
  return tally;
}

}  // namespace weft
