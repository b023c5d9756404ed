#include "base/ids.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <iterator>
#include <random>

namespace weft {

Ids ToIds(std::vector<Id> values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

Ids Union(const Ids& a, const Ids& b) {
  Ids result;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(result));
  return result;
}

Ids Difference(const Ids& a, const Ids& b) {
  Ids result;
  std::set_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(result));
  return result;
}

Ids Intersection(const Ids& a, const Ids& b) { return Difference(a, Difference(a, b)); }

bool Contains(const Ids& ids, Id id) { return std::binary_search(ids.begin(), ids.end(), id); }

Id StableId(std::string_view name) {
  return static_cast<Id>(XXH3_64bits(name.data(), name.size()) >> 3) | (Id{1} << 61);
}

std::string RandomName() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace weft
