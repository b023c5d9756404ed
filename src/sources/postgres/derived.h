// What the lake has and PostgreSQL does not: traversal paths, enrolment, and each merge request's latest commits.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "lake/change_writer.h"
#include "lake/reader.h"
#include "sources/postgres/ledger.h"

namespace weft {

class Derived {
 public:
  // With no `groups`, every top-level namespace is enrolled.
  Derived(Database lake, Ledger& ledger, std::vector<std::string> groups)
      : lake_(std::move(lake)), ledger_(ledger), groups_(std::move(groups)) {}

  // Gives a row the path of its namespace or project, as last derived.
  [[nodiscard]] ChangeWriter::Stamper StamperFor(const LakeTable& table) const;

  // Follows what reached the lake since the last time that the ledger was saved after this.
  void Update();
  void UpdatePlaces();
  // Those of `groups` that name nothing.
  [[nodiscard]] std::vector<std::string> UnknownGroups() const;

 private:
  [[nodiscard]] Sql Named(LakeReader& lake) const;
  void Restamp(LakeReader& lake, const Sql& places, const std::vector<std::string>& former_paths);
  void UpdateCommits(LakeReader& lake, Micros since);

  Database lake_;
  Ledger& ledger_;
  std::vector<std::string> groups_;
  bool knows_places_ = false;
  absl::flat_hash_map<Id, std::string> paths_;  // A namespace's id is negated.
};

}  // namespace weft
