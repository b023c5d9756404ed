// The model's view of a World: what exists, where it is, and what a written reference means.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/world.h"

namespace weft {

// 0 for NULL, or an absent column. Times are days of one month.
Id Number(const World::Json& row, const char* column);
int DayOf(const World::Json& row);

class ModelLake {
 public:
  using Json = World::Json;

  // A node, or a spelling of a commit. A place is a project's id, or a group's negated.
  struct Thing {
    std::string type;
    Id id = 0;
    Id place = 0;
    std::string sha;
    Id iid = 0;
    bool merged = false;

    auto operator<=>(const Thing&) const = default;
  };

  explicit ModelLake(const World& world);

  [[nodiscard]] const std::vector<Json>& Live(const std::string& table) const;
  // An empty object if no live row has that value.
  [[nodiscard]] Json Newest(const std::string& table, const char* column, Id value) const;
  [[nodiscard]] const std::map<Thing, Json>& nodes() const { return nodes_; }
  [[nodiscard]] std::string PathOf(Id place) const { return place == 0 ? "-" : paths_.at(place); }

  [[nodiscard]] std::optional<Thing> Find(const std::string& type, Id id) const;
  [[nodiscard]] std::optional<Thing> Commit(Id project, const std::string& sha) const;
  [[nodiscard]] std::set<Id> PlacesOf(Id home, const std::string& reference, int day, bool from_top) const;
  [[nodiscard]] std::optional<Thing> Resolve(Id home, const std::string& reference, int day, bool from_top) const;

 private:
  struct Route {
    bool current = false;
    int until = 0;
    std::string path;
    Id place = 0;

    auto operator<=>(const Route&) const = default;
  };

  [[nodiscard]] std::set<Id> At(const std::string& path, bool projects, bool groups) const;
  [[nodiscard]] std::set<Id> Children(Id home, const std::string& name, int day, bool projects, bool groups) const;
  [[nodiscard]] Id ParentOf(Id project) const;

  std::map<std::string, std::vector<Json>> live_;
  std::map<Id, std::string> paths_;
  std::set<Route> routes_;
  std::map<Thing, Json> nodes_;
};

}  // namespace weft
