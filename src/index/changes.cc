#include "index/changes.h"

#include "index/places.h"

namespace weft {

Changes::Changes(LakeReader& lake, Arrivals arrivals, const Ids& roots) : lake_(lake), tables_(std::move(arrivals)) {
  places_ = Union(Values(kProjectPaths, "id"), Values(kNamespacePaths, "-id"));
  if (roots.empty()) return;
  places_ = Union(places_, lake.store().SelectIds(
                               {"SELECT id FROM {0} WHERE {2} UNION ALL SELECT -id FROM {1} WHERE {2}",
                                {lake.Versions(kProjectPaths), lake.Versions(kNamespacePaths), UnderRoots(roots)}}));
}

std::int64_t Changes::CountVersions(const std::set<std::string>& tables) const {
  std::int64_t total = 0;
  for (const auto& [table, arrival] : tables_) total += tables.contains(table) ? arrival.versions : 0;
  return total;
}

Ids Changes::ArrivedIds(const std::string& table, const Sql& where) const {
  if (!Touches(table)) return {};
  const Sql select("SELECT {} FROM {} WHERE {}", {GetLakeTable(table).id_column(), Arrived(table), where});
  const std::lock_guard lock(mutex_);
  if (const auto known = arrived_.find(select.text()); known != arrived_.end()) return known->second;
  return arrived_[select.text()] = lake_.store().SelectIds(select);
}

Ids Changes::Values(const std::string& table, const Sql& expression, const Sql& where) const {
  if (!Touches(table)) return {};
  return lake_.store().SelectIds(
      {"SELECT DISTINCT {0} FROM {1} WHERE {2} AND ({0}) IS NOT NULL AND ({3})",
       {expression, lake_.Versions(table), Sql::In(GetLakeTable(table).id_column(), ArrivedIds(table)), where}});
}

const Ids& Changes::Nodes(const NodeType& type) {
  const std::lock_guard lock(mutex_);
  if (const auto known = nodes_.find(&type); known != nodes_.end()) return known->second;
  const Ids ids = type.global() ? Ids() : NodesIn(lake_, type, places_);
  return nodes_[&type] = Union(ids, ArrivedIds(type.source));
}

Ids Changes::NodesWithSides(const NodeType& type) {
  Ids ids = Nodes(type);
  for (const Side& side : type.sides) {
    const auto& [column, value] = side.matches.front();
    const Ids named = Values(side.source, column, side.by_id() ? "true" : side.where);
    ids = Union(ids, value == "id" || named.empty()
                         ? named
                         : lake_.store().SelectIds(
                               {"SELECT id FROM {} WHERE {}", {lake_.Versions(type.source), Sql::In(value, named)}}));
  }
  return ids;
}

Ids NodesIn(const LakeReader& lake, const NodeType& type, const Ids& places) {
  if (places.empty() || lake.Size(type.source) == 0) return {};
  return lake.store().SelectIds({"SELECT id FROM {} WHERE {} IN {} AND ({})",
                                 {lake.Versions(type.source), type.place, Sql::Set(places), type.where}});
}

}  // namespace weft
