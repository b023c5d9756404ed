// A GitLab whose changes reach a lake as Siphon would write them: each as a new version, under the path of that moment.
// It does not use the lake's writer.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "store/versioned_table.h"

namespace weft {

// Things are named as people write them: `@ann`, `shop/api`, `shop/api#1`, `shop/api!1`, and for groups `shop/` and
// `shop&1`. A thing keeps its first name when it moves.
class World {
 public:
  using Json = nlohmann::json;

  // A table is made when it first has rows: sorted as Siphon's is, or by its key alone.
  enum class Layout : std::uint8_t { kSiphon, kByKey };

  // Worlds that share a lake need different numbers, and names.
  explicit World(Database lake, int number = 0, Layout layout = Layout::kSiphon);

  // Ids of this world start after this.
  [[nodiscard]] Id base() const { return base_; }
  // The newest version of each row, by table and key. Its `flush` counts up with each Flush.
  [[nodiscard]] const std::map<std::string, std::map<Json, Json>>& rows() const { return rows_; }

  // Gives the name an id if it has none. Writes nothing.
  Id IdOf(const std::string& name);
  [[nodiscard]] std::string NameOf(const std::string& type, Id id) const;
  std::string PathOf(const std::string& place);

  // Writes a version of the thing. Creates the project and groups above it, and enables the top one.
  void Set(const std::string& name, const Json& columns = Json::object());
  void Delete(const std::string& name);
  void Enable(const std::string& group, bool enabled);
  // Renames or transfers a project or group. Rows in it keep their old path until they are written again.
  void Move(const std::string& name, const std::string& full_path, bool redirect, const std::string& at = "");

  // Takes id, on, body, and optionally action, by, at and other columns. `on` can be `shop/api@<sha>`.
  void Note(Json note);

  // Merges `columns` into the row with that key. A text that names a thing stands for its id.
  void Put(const std::string& table, Json columns);
  void Remove(const std::string& table, Id key);

  // Writes a tombstone that has nothing but the row's sort key.
  void Erase(const std::string& table, const Json& key);

  void Flush() { Flush({this}); }
  static void Flush(const std::vector<World*>& worlds);

 private:
  void SetPlace(const std::string& name, const Json& columns);
  void Locate(const std::string& name);
  [[nodiscard]] VersionedTable TableAs(const std::string& table) const;
  std::string Stamp(const Json& row);

  Database lake_;
  Id base_;
  Layout layout_;
  std::map<std::string, Id> ids_;
  std::map<std::string, std::string> full_paths_;  // Of the places that exist.
  std::map<std::string, std::map<Json, Json>> rows_;
  std::map<std::string, std::set<Json>> unwritten_;
  Id last_id_ = base_ + 100;
  int flushes_ = 0;
};

}  // namespace weft
