#include "support/model_lake.h"

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

using Thing = ModelLake::Thing;

struct Written {
  std::string path;
  char sigil = '@';
  std::string id;
};

Written Take(const std::string& reference) {
  const std::size_t at = reference.find_first_of("#!&@");
  if (at == std::string::npos) return {"", '@', reference};
  return {reference.substr(0, at), reference[at], reference.substr(at + 1)};
}

bool SameLetters(const std::string& a, const std::string& b) { return strcasecmp(a.c_str(), b.c_str()) == 0; }

}  // namespace

Id Number(const World::Json& row, const char* column) {
  return row.contains(column) && row[column].is_number() ? row[column].get<Id>() : 0;
}

int DayOf(const World::Json& row) {
  return row.contains("created_at") ? std::stoi(row["created_at"].get<std::string>().substr(8, 2)) : 0;
}

ModelLake::ModelLake(const World& world) {
  for (const auto& [table, rows] : world.rows()) {
    for (const auto& [key, row] : rows) {
      if (!row.value("_siphon_deleted", false) && !row.value("deleted", false)) live_[table].push_back(row);
    }
  }
  for (const Json& enrolment : Live("siphon_knowledge_graph_enabled_namespaces")) {
    const std::string root = "1/" + std::to_string(Number(enrolment, "root_namespace_id")) + "/";
    for (const auto& [table, sign] :
         {std::pair("project_namespace_traversal_paths", 1), std::pair("namespace_traversal_paths", -1)}) {
      if (Newest("namespace_traversal_paths", "id", Number(enrolment, "root_namespace_id"))
              .value("traversal_path", "") != root)
        break;
      for (const Json& row : Live(table)) {
        if (row["traversal_path"].get<std::string>().starts_with(root))
          paths_[sign * Number(row, "id")] = row["traversal_path"];
      }
    }
  }
  for (const bool current : {true, false}) {
    for (const Json& row : Live(current ? "siphon_routes" : "siphon_redirect_routes")) {
      routes_.insert(
          {current, DayOf(row), row["path"], Number(row, "source_id") * (row["source_type"] == "Project" ? 1 : -1)});
    }
  }
  const auto add = [&](const char* type, const Json& row, Id place) {
    if (paths_.contains(place))
      nodes_[{type, Number(row, "id"), place, "", Number(row, "iid"), Number(row, "state_id") == 3}] = row;
  };
  const auto home = [](const Json& row) {
    return Number(row, "project_id") != 0 ? Number(row, "project_id") : -Number(row, "namespace_id");
  };
  for (const Json& row : Live("siphon_users")) nodes_[{"User", Number(row, "id")}] = row;
  for (const Json& row : Live("siphon_projects")) add("Project", row, Number(row, "id"));
  for (const Json& row : Live("work_items")) add("WorkItem", row, home(row));
  for (const Json& row : Live("merge_requests")) add("MergeRequest", row, Number(row, "target_project_id"));
  for (const Json& row : Live("siphon_namespaces")) add("Group", row, row["type"] == "Group" ? -Number(row, "id") : 0);
  for (const Json& row : Live("siphon_notes")) add("Note", row, row.value("system", false) ? 0 : home(row));
}

const std::vector<World::Json>& ModelLake::Live(const std::string& table) const {
  static const std::vector<Json> none;
  return live_.contains(table) ? live_.at(table) : none;
}

World::Json ModelLake::Newest(const std::string& table, const char* column, Id value) const {
  Json newest = Json::object();
  for (const Json& row : Live(table)) {
    if (Number(row, column) == value && Number(row, "flush") >= Number(newest, "flush")) newest = row;
  }
  return newest;
}

std::optional<Thing> ModelLake::Find(const std::string& type, Id id) const {
  const auto found =
      std::ranges::find_if(nodes_, [&](const auto& node) { return node.first.id == id && node.first.type == type; });
  return found == nodes_.end() ? std::nullopt : std::optional(found->first);
}

std::optional<Thing> ModelLake::Commit(Id project, const std::string& sha) const {
  return project > 0 && paths_.contains(project) ? std::optional(Thing{"Commit", 0, project, sha}) : std::nullopt;
}

// The best routes: current before former, then the exact spelling.
std::set<Id> ModelLake::At(const std::string& path, bool projects, bool groups) const {
  std::map<std::pair<bool, bool>, std::set<Id>> by_rank;
  for (const Route& route : routes_) {
    if (SameLetters(route.path, path) && (route.place > 0 ? projects : groups))
      by_rank[{route.current, route.path == path}].insert(route.place);
  }
  return by_rank.empty() ? std::set<Id>() : by_rank.rbegin()->second;
}

std::set<Id> ModelLake::Children(Id home, const std::string& name, int day, bool projects, bool groups) const {
  std::set<Id> places;
  for (const Route& own : routes_) {
    if (own.place != home || (own.until != 0 && own.until <= day)) continue;
    const std::string parent = home > 0 ? own.path.substr(0, own.path.rfind('/')) : own.path;
    const auto under = [&](std::string path) { return At(path.append("/").append(name), projects, groups); };
    places.merge(under(parent));
    for (const Route& renamed : routes_) {
      if (!own.current && under(parent).empty() && renamed.current && At(parent, false, true).contains(renamed.place))
        places.merge(under(renamed.path));
    }
    if (own.until != 0) break;
  }
  return places;
}

Id ModelLake::ParentOf(Id project) const {
  const std::string& path = paths_.at(project);
  const std::string above = path.substr(0, path.rfind('/', path.size() - 2));
  return -std::stoll(above.substr(above.rfind('/') + 1));
}

std::set<Id> ModelLake::PlacesOf(Id home, const std::string& reference, int day, bool from_top) const {
  const auto [path, sigil, id] = Take(reference);
  const bool projects = sigil != '&', groups = sigil == '&' || sigil == '#';
  std::set<Id> places;
  if (path.empty()) {
    places = {sigil == '&' && home > 0 ? ParentOf(home) : home};
  } else if (from_top || sigil == '&' || path.find('/') != std::string::npos) {
    places = At(path, projects, groups);
  } else {
    places = Children(home, path, day, true, groups && home < 0);
    if (groups) places.merge(At(path, false, true));
    for (const Route& route : routes_) {
      if (groups && home > 0 && route.place == ParentOf(home) &&
          SameLetters(route.path.substr(route.path.rfind('/') + 1), path))
        places.insert(route.place);
    }
  }
  std::erase_if(places, [&](Id place) { return !paths_.contains(place); });
  return places;
}

std::optional<Thing> ModelLake::Resolve(Id home, const std::string& reference, int day, bool from_top) const {
  const auto [path, sigil, id] = Take(reference);
  const std::set<Id> places = PlacesOf(home, reference, day, from_top);
  if (sigil == '@') return places.size() == 1 ? Commit(*places.begin(), id) : std::nullopt;
  std::vector<Thing> fitting;
  for (const auto& [node, row] : nodes_) {
    const bool named = node.type == (sigil == '!' ? "MergeRequest" : "WorkItem") && places.contains(node.place) &&
                       node.iid == std::stoll(id);
    if (named && (path.empty() || DayOf(row) <= day + 1)) fitting.push_back(node);
  }
  return fitting.size() == 1 ? std::optional(fitting.front()) : std::nullopt;
}

}  // namespace weft
