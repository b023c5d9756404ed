#include "support/world.h"

#include <algorithm>
#include <deque>

#include "base/text.h"
#include "lake/schema.h"

namespace weft {
namespace {

constexpr Id kProjectNamespaces = 5000;
constexpr const char* kEnrolments = "siphon_knowledge_graph_enabled_namespaces";

std::string TypeOf(const std::string& name) {
  if (name.starts_with('@')) return "User";
  if (name.find('!') != std::string::npos) return "MergeRequest";
  if (name.find_first_of("#&") != std::string::npos) return "WorkItem";
  return name.ends_with('/') ? "Group" : "Project";
}

const char* TableOf(const std::string& type) {
  static const std::map<std::string, const char*> tables = {{"User", "siphon_users"},
                                                            {"MergeRequest", "merge_requests"},
                                                            {"WorkItem", "work_items"},
                                                            {"Group", "siphon_namespaces"},
                                                            {"Project", "siphon_projects"}};
  return tables.at(type);
}

std::string HomeOf(const std::string& item) {
  const std::size_t sigil = item.find_first_of("#!&@");
  return item.substr(0, sigil) + (item[sigil] == '&' ? "/" : "");
}

std::string Bare(const std::string& place) { return place.substr(0, place.size() - (place.ends_with('/') ? 1 : 0)); }

}  // namespace

World::World(Database lake, int number, Layout layout)
    : lake_(std::move(lake)), base_(2 * kProjectNamespaces * number), layout_(layout) {}

VersionedTable World::TableAs(const std::string& table) const {
  VersionedTable made = GetLakeTable(table);
  if (layout_ == Layout::kByKey) made.sort_key = GetLakeTable(table).key;
  return made;
}

// Work items and merge requests count their ids separately, so equal ids meet.
Id World::IdOf(const std::string& name) {
  if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
  const Id id =
      base_ + 1 + std::ranges::count_if(ids_, [&](const auto& other) { return TypeOf(other.first) == TypeOf(name); });
  return ids_[name] = id;
}

std::string World::NameOf(const std::string& type, Id id) const {
  const auto found =
      std::ranges::find_if(ids_, [&](const auto& e) { return e.second == id && TypeOf(e.first) == type; });
  return found == ids_.end() ? Lower(type) + " " + std::to_string(id) : found->first;
}

std::string World::PathOf(const std::string& place) {
  if (!full_paths_.contains(place)) return "0/";
  const std::string own = std::to_string(IdOf(place) + (place.ends_with('/') ? 0 : kProjectNamespaces)) + "/";
  for (const auto& [name, path] : full_paths_) {
    if (name.ends_with('/') && path == ParentPath(full_paths_[place])) return PathOf(name) + own;
  }
  return "1/" + own;
}

std::string World::Stamp(const Json& row) {
  for (const char* column : {"project_id", "target_project_id"}) {
    if (row.contains(column) && row[column].is_number()) return PathOf(NameOf("Project", row[column]));
  }
  const Id space = row.value("namespace_id", Json()).is_number() ? row["namespace_id"].get<Id>() : 0;
  return PathOf(space > base_ + kProjectNamespaces ? NameOf("Project", space - kProjectNamespaces)
                                                   : NameOf("Group", space));
}

void World::Put(const std::string& table, Json columns) {
  const LakeTable& declared = GetLakeTable(table);
  for (const auto& [column, value] : columns.items()) {
    if (value.is_string() && column.ends_with("_id") &&
        declared.FindColumn(column)->type.find("Int") != std::string::npos)
      value = IdOf(value);
  }
  Json key;
  for (const std::string& column : declared.key)
    key.push_back(column == declared.key.front() ? columns.at(column) : columns.value(column, Json(0)));
  Json& row = rows_[table][key];
  const bool placed = columns.contains("traversal_path");
  columns.emplace(declared.deleted, false);
  row.update(columns);
  if (!placed && declared.FindColumn("traversal_path") != nullptr && !row[declared.deleted])
    row["traversal_path"] = Stamp(row);
  unwritten_[table].insert(key);
}

void World::Remove(const std::string& table, Id key) {
  Put(table, {{GetLakeTable(table).key.front(), key}, {GetLakeTable(table).deleted, true}});
}

void World::Erase(const std::string& table, const Json& key) {
  const LakeTable& declared = GetLakeTable(table);
  const Json values = key.is_array() ? key : Json::array({key});
  Json kept = {{declared.deleted, true}};
  const Json row = std::exchange(rows_[table][values], Json::object());
  for (const std::string& column : TableAs(table).sort_key) {
    if (row.contains(column)) kept[column] = row[column];
  }
  for (std::size_t i = 0; i < values.size(); ++i) kept[declared.key[i]] = values[i];
  Put(table, kept);
}

void World::Flush(const std::vector<World*>& worlds) {
  std::map<std::string, std::string> texts;
  for (World* world : worlds) {
    ++world->flushes_;
    for (const auto& [table, keys] : std::exchange(world->unwritten_, {})) {
      for (const Json& key : keys) {
        Json& row = world->rows_[table][key];
        row.erase("flush");
        texts[table] += " " + row.dump();
        row["flush"] = world->flushes_;
      }
    }
  }
  const Database& lake = worlds.front()->lake_;
  std::deque<VersionedTable> made;
  std::vector<const VersionedTable*> tables;
  for (const auto& [table, text] : texts) tables.push_back(&made.emplace_back(worlds.front()->TableAs(table)));
  EnsureTables(lake, tables);
  for (const auto& [table, text] : texts)
    lake.store.Execute("INSERT INTO " + lake.Table(table).append(" FORMAT JSONEachRow").append(text));
}

void World::Set(const std::string& name, const Json& columns) {
  const std::string type = TypeOf(name);
  if (type == "Project" || type == "Group") return SetPlace(name, columns);
  Json row = {{"id", IdOf(name)}};
  if (type == "User") {
    row["username"] = name.substr(1);
  } else if (!rows_[TableOf(type)].contains(Json::array({IdOf(name)}))) {
    const std::string home = HomeOf(name);
    if (!full_paths_.contains(home)) Set(home);
    row.update({{"iid", std::stoi(name.substr(name.find_first_of("#!&") + 1))}, {"title", name}});
    if (type == "WorkItem") row["namespace_id"] = IdOf(home) + (home.ends_with('/') ? 0 : kProjectNamespaces);
    if (!home.ends_with('/')) row[type == "WorkItem" ? "project_id" : "target_project_id"] = IdOf(home);
  }
  row.update(columns);
  Put(TableOf(type), row);
}

void World::SetPlace(const std::string& name, const Json& columns) {
  const bool is_new = full_paths_.emplace(name, columns.value("full_path", Bare(name))).second;
  Locate(name);
  Json row = columns;
  row.erase("full_path");
  row["id"] = IdOf(name);
  Put(TableOf(TypeOf(name)), row);
  if (is_new && ParentPath(full_paths_[name]).empty()) Enable(name, true);
}

// Writes the rows that say where a place is.
void World::Locate(const std::string& name) {
  const std::string path = full_paths_[name], above(ParentPath(path));
  const auto is_parent = [&](const auto& place) { return place.first.ends_with('/') && place.second == above; };
  if (!above.empty() && std::ranges::none_of(full_paths_, is_parent)) {
    const std::string fresh =
        full_paths_.contains(above + "/") ? above + std::to_string(++last_id_) + "/" : above + "/";
    Set(fresh, {{"full_path", above}});
  }
  const Json parent = above.empty() ? Json() : Json(IdOf(std::ranges::find_if(full_paths_, is_parent)->first));
  const bool is_group = name.ends_with('/');
  const Id id = IdOf(name), space = id + (is_group ? 0 : kProjectNamespaces);
  const std::string segment(LastSegment(path));
  Put("siphon_namespaces",
      {{"id", space}, {"path", segment}, {"type", is_group ? "Group" : "Project"}, {"parent_id", parent}});
  Put("namespace_traversal_paths", {{"id", space}, {"traversal_path", PathOf(name)}});
  Put("siphon_routes", {{"id", space},
                        {"source_id", id},
                        {"source_type", is_group ? "Namespace" : "Project"},
                        {"path", path},
                        {"namespace_id", space}});
  if (is_group) return;
  Put("siphon_projects", {{"id", id}, {"path", segment}, {"namespace_id", parent}, {"project_namespace_id", space}});
  Put("project_namespace_traversal_paths", {{"id", id}, {"traversal_path", PathOf(name)}});
}

void World::Delete(const std::string& name) {
  const std::string type = TypeOf(name);
  Remove(TableOf(type), IdOf(name));
  if (type != "Project") return;
  Remove("project_namespace_traversal_paths", IdOf(name));
  for (const char* table : {"siphon_namespaces", "namespace_traversal_paths", "siphon_routes"}) {
    Remove(table, IdOf(name) + kProjectNamespaces);
  }
}

void World::Enable(const std::string& group, bool enabled) {
  Put(kEnrolments, {{"id", IdOf(group)}, {"root_namespace_id", IdOf(group)}, {"_siphon_deleted", !enabled}});
}

void World::Move(const std::string& name, const std::string& full_path, bool redirect, const std::string& at) {
  const std::string before = full_paths_.at(name);
  std::map<std::string, std::string> moved;
  for (auto& [place, path] : full_paths_) {
    if (place != name && !(name.ends_with('/') && path.starts_with(before + "/"))) continue;
    moved[place] = std::exchange(path, full_path + path.substr(before.size()));
  }
  for (const auto& [place, former] : moved) {
    Locate(place);
    if (!redirect) continue;
    Json row = {{"id", ++last_id_},
                {"source_id", IdOf(place)},
                {"path", former},
                {"source_type", place.ends_with('/') ? "Namespace" : "Project"}};
    if (!at.empty()) row["created_at"] = at;
    Put("siphon_redirect_routes", row);
  }
}

void World::Note(Json note) {
  const std::string on = note.at("on"), home = HomeOf(on);
  const std::size_t sha = on.find('@');
  Json row = {{"system", true},
              {"note", note.at("body")},
              {"noteable_type", "Commit"},
              {"noteable_id", 0},
              {"created_at", note.value("at", "2024-01-01 00:00:00")},
              {"project_id", nullptr}};
  if (sha != std::string::npos) {
    row["commit_id"] = on.substr(sha + 1);
  } else {
    row.update({{"noteable_type", TypeOf(on) == "WorkItem" ? "Issue" : "MergeRequest"}, {"noteable_id", IdOf(on)}});
  }
  row[home.ends_with('/') ? "namespace_id" : "project_id"] = IdOf(home);
  if (note.contains("by")) row["author_id"] = note["by"];
  if (!note.contains("id")) note["id"] = ++last_id_;
  if (note.contains("action")) {
    Put("siphon_system_note_metadata", {{"id", note["id"]}, {"note_id", note["id"]}, {"action", note["action"]}});
  }
  for (const char* taken : {"on", "body", "at", "by", "action"}) note.erase(taken);
  row.update(note);
  Put("siphon_notes", row);
}

}  // namespace weft
