// What changed in the lake in some window. It may name too much, never too little.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "lake/reader.h"
#include "ontology/extraction.h"

namespace weft {

// Asks the lake each question once. Thread-safe.
class Changes {
 public:
  // Watches `tables`. Everything under `roots` counts as moved.
  Changes(LakeReader& lake, std::set<std::string> tables, Window window, const Ids& roots);

  [[nodiscard]] bool Touches(const std::string& table) const { return tables_.contains(table); }
  [[nodiscard]] std::int64_t CountVersions(const std::set<std::string>& tables) const;
  // The places that appeared, moved or went.
  [[nodiscard]] const Ids& places() const { return places_; }

  // The table's new versions: for FROM, and by their id column.
  [[nodiscard]] Sql Arrived(const std::string& table) const { return lake_.Arrived(table, window_); }
  [[nodiscard]] Ids ArrivedIds(const std::string& table) const;
  // The values of `expression` in every stored version of those rows.
  [[nodiscard]] Ids Values(const std::string& table, const Sql& expression, const Sql& where = "true") const;

  // The nodes whose row or place changed, and with them perhaps their existence.
  const Ids& Nodes(const NodeType& type);
  // Those, and the nodes whose side rows changed.
  Ids NodesWithSides(const NodeType& type);

 private:
  LakeReader& lake_;
  Window window_;
  std::map<std::string, std::int64_t> tables_;
  Ids places_;
  std::mutex mutex_;
  NodeSets nodes_;
};

// The nodes that have, or had, one of these places.
Ids NodesIn(const LakeReader& lake, const NodeType& type, const Ids& places);

}  // namespace weft
