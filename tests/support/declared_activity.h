// Random rows for every lake table that an ontology reads. It knows no table by name, so a kind is drawn once declared.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "lake/schema.h"
#include "ontology/ontology.h"
#include "support/world.h"

namespace weft {

class DeclaredActivity {
 public:
  // Gives each table a few rows, in two top-level groups whose names end in `tag`.
  DeclaredActivity(World& world, const Ontology& ontology, std::uint64_t seed, std::string tag);

  // Writes, changes or deletes one row. With `may_move`, it can also move a project, or disable or enable a group.
  void Step(bool may_move);

 private:
  using Json = World::Json;

  int Below(int limit) { return static_cast<int>(random_() % limit); }
  void Learn(const std::string& expression);
  Json KeyOf(const LakeTable& table, int number);
  Json ValueOf(const LakeTable& table, const ColumnSpec& column);
  void Write(const LakeTable& table, const Json& key, bool whole);

  World& world_;
  std::mt19937_64 random_;
  std::string tag_;
  std::vector<std::string> tables_;
  // The texts that each column is compared with.
  std::map<std::string, std::vector<std::string>> texts_;
};

}  // namespace weft
