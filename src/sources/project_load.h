// One project, whole, as a source saw it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "lake/writer.h"

namespace weft {

// An empty field is one that the source does not know.
struct Account {
  std::string username;
  std::string name;
  std::string email;
  std::string public_email;
  std::string user_type;
};

struct ProjectLoad {
  explicit ProjectLoad(const Database& lake)
      : rows(std::make_unique<LakeWriter>(lake)), group_rows(std::make_unique<LakeWriter>(lake)) {}

  Id id = 0;
  std::string path;
  std::string description;
  std::int64_t visibility_level = 0;
  bool archived = false;
  std::map<Id, Account> users;
  // Publishing fills in traversal_path, and the ids of the project and its namespace.
  std::unique_ptr<LakeWriter> rows;
  // Rows that other projects share: its groups' labels and milestones, and runners.
  std::unique_ptr<LakeWriter> group_rows;
  std::map<std::string, Ids> group_row_ids;  // By table.
};

// The id of a row that a source names only within something else: ChildId(project, "issue", "7").
Id ChildId(Id parent, std::string_view kind, std::string_view name);
Id ChildId(Id parent, std::string_view kind, std::int64_t number);
inline Id JobId(Id pipeline, Micros created_at, std::string_view name) {
  return ChildId(pipeline, "job", (std::to_string(created_at) + " ").append(name));
}

}  // namespace weft
