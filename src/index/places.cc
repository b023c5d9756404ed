#include "index/places.h"

#include <algorithm>

#include "base/text.h"
#include "ontology/extraction.h"
#include "store/block_writer.h"

namespace weft {

Sql UnderRoots(const Ids& roots) { return {"{} IN {}", {RootOfPath("traversal_path"), Sql::Set(roots)}}; }

Places::Places(LakeReader& lake, const Ids& enabled_roots) {
  const Sql select(
      "SELECT key, traversal_path FROM (SELECT id AS key, traversal_path FROM {} UNION ALL "
      "SELECT -id, traversal_path FROM {}) WHERE {} AND match(traversal_path, '^([0-9]+/)+$')",
      {lake.Live(kProjectPaths), lake.Live(kNamespacePaths), UnderRoots(enabled_roots)});
  lake.store().ForEachRow(select, [&](const Row& row) {
    // The organisation, the root, the rest, and "" after the last slash.
    const std::vector<std::string_view> segments = Split(row.View(1), '/');
    const auto number = [&](std::size_t i) { return ParseInteger(segments[i]).value_or(0); };
    places_.push_back({row.Int(0), number(1), segments.size() > 3 ? -number(segments.size() - 3) : 0, row.Text(1)});
  });
  std::ranges::sort(places_, {}, &Place::path);
  std::vector<Id> keys;
  for (const Place& place : places_) {
    by_key_[place.key] = keys.size();
    keys.push_back(place.key);
  }
  table_of_all_ = Table(ToIds(std::move(keys)));
}

Ids Places::KeysUnder(const Ids& roots) const {
  std::vector<Id> keys;
  for (const Place& place : places_) {
    if (Contains(roots, place.root)) keys.push_back(place.key);
  }
  return ToIds(std::move(keys));
}

Sql Places::Table(const Ids& keys) const {
  if (keys.size() == places_.size() && !table_of_all_.empty()) return table_of_all_;
  BlockWriter rows({{"_place", "Int64"}, {"_path", "String"}});
  for (const Place& place : places_) {
    if (!Contains(keys, place.key)) continue;
    rows[0].Add(place.key);
    rows[1].Add(place.path);
  }
  return Sql::Table(rows);
}

}  // namespace weft
