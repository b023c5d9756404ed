// What changed in the lake in some window. It may name too much, never too little.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "lake/reader.h"
#include "ontology/extraction.h"

namespace weft {

// Thread-safe. Pipelines share one, and with it the ids that it has found.
class Changes {
 public:
  // `arrivals` must cover the path tables. Everything under `roots` counts as moved.
  Changes(LakeReader& lake, Arrivals arrivals, const Ids& roots);

  [[nodiscard]] bool Touches(const std::string& table) const { return tables_.contains(table); }
  [[nodiscard]] std::int64_t CountVersions(const std::set<std::string>& tables) const;
  // The places that appeared, moved or went.
  [[nodiscard]] const Ids& places() const { return places_; }

  // The new versions of a table that it touches: for FROM, and by their id column.
  [[nodiscard]] Sql Arrived(const std::string& table) const { return lake_.Arrived(table, tables_.at(table).window); }
  [[nodiscard]] Ids ArrivedIds(const std::string& table, const Sql& where = "true") const;
  // The values of `expression` in every stored version of those rows.
  [[nodiscard]] Ids Values(const std::string& table, const Sql& expression, const Sql& where = "true") const;

  // The nodes whose row or place changed, and with them perhaps their existence.
  const Ids& Nodes(const NodeType& type);
  // Those, and the nodes whose side rows changed.
  Ids NodesWithSides(const NodeType& type);

 private:
  LakeReader& lake_;
  Arrivals tables_;
  Ids places_;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, Ids> arrived_;  // By query.
  NodeSets nodes_;
};

// The nodes that have, or had, one of these places.
Ids NodesIn(const LakeReader& lake, const NodeType& type, const Ids& places);

}  // namespace weft
