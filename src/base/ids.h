// Row ids, sets of them, and ids made from names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weft {

using Id = std::int64_t;

// Sorted, with no repeats.
using Ids = std::vector<Id>;

using IdPairs = std::vector<std::pair<Id, Id>>;

Ids ToIds(std::vector<Id> values);
Ids Union(const Ids& a, const Ids& b);
Ids Difference(const Ids& a, const Ids& b);
Ids Intersection(const Ids& a, const Ids& b);
bool Contains(const Ids& ids, Id id);

// A hash in [2^61, 2^62), above every id that GitLab hands out. Stores hold these, so it must never change.
Id StableId(std::string_view name);

// Lower-case hex, for names that must not collide between processes.
std::string RandomName();

}  // namespace weft
