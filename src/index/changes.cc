#include "index/changes.h"

#include "index/places.h"

namespace weft {

Changes::Changes(LakeReader& lake, std::set<std::string> tables, Micros since, const Ids& roots)
    : lake_(lake), since_(since) {
  tables.insert({kProjectPaths, kNamespacePaths});
  tables_ = lake.ChangedTables(tables, since);
  places_ = Union(Values(kProjectPaths, "id"), Values(kNamespacePaths, "-id"));
  if (roots.empty()) return;
  places_ = Union(places_, lake.store().SelectIds(
                               {"SELECT id FROM {0} WHERE {2} UNION ALL SELECT -id FROM {1} WHERE {2}",
                                {lake.Versions(kProjectPaths), lake.Versions(kNamespacePaths), UnderRoots(roots)}}));
}

Ids Changes::Values(const std::string& table, const Sql& expression, const Sql& where) const {
  if (!Touches(table)) return {};
  return lake_.store().SelectIds(
      {"SELECT DISTINCT {0} FROM {1} WHERE ({0}) IS NOT NULL AND ({2})", {expression, Rows(table), where}});
}

const Ids& Changes::Nodes(const NodeType& type) {
  const std::lock_guard lock(mutex_);
  if (const auto known = nodes_.find(&type); known != nodes_.end()) return known->second;
  Ids ids = type.global() ? Ids() : NodesIn(lake_, type, places_);
  if (Touches(type.source)) {
    ids = Union(ids, lake_.store().SelectIds({"SELECT id FROM {}", {Arrived(type.source)}}));
  }
  return nodes_[&type] = std::move(ids);
}

Ids Changes::NodesWithSides(const NodeType& type) {
  Ids ids = Nodes(type);
  for (const Side& side : type.sides) ids = Union(ids, Values(side.source, side.match, side.where));
  return ids;
}

Ids NodesIn(const LakeReader& lake, const NodeType& type, const Ids& places) {
  if (places.empty() || lake.Size(type.source) == 0) return {};
  return lake.store().SelectIds({"SELECT id FROM {} WHERE {} IN {} AND ({})",
                                 {lake.Versions(type.source), type.place, Sql::Set(places), type.where}});
}

}  // namespace weft
