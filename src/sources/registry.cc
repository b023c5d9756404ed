#include "sources/registry.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lake/reader.h"
#include "ontology/ontology.h"
#include "sources/hierarchy.h"

namespace weft {
namespace {

[[noreturn]] void RefuseContradiction(const std::string& cause) {
  throw Error({.what = "the source contradicts what the store holds",
               .cause = cause,
               .fix = "if that is a rename, repeat with --rename; if it is from another GitLab instance, give "
                      "it a store of its own with --data",
               .kind = ErrorKind::kRefused});
}

template <class Map>
typename Map::mapped_type ValueOr(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

}  // namespace

Registry::Registry(Database lake) : lake_(std::move(lake)) {
  LakeReader reader(lake_);
  const auto read = [&](const char* columns, const char* table, const std::function<void(const Row&)>& visit) {
    if (reader.Size(table) > 0) lake_.store.ForEachRow({"SELECT {} FROM {}", {columns, reader.Live(table)}}, visit);
  };
  read("1", "weft_replication", [&](const Row& /*row*/) {
    throw Error({.what = fmt::format("the lake \"{}\" is a replica of GitLab's PostgreSQL", lake_.name),
                 .cause = "a project comes from one source at a time",
                 .fix = "use another store, or empty this one with `weft replicate URL --remove --forget`",
                 .kind = ErrorKind::kRefused});
  });
  if (reader.Size("weft_instance") == 0 && reader.Size("siphon_projects") + reader.Size("siphon_users") > 0) {
    throw Error({.what = fmt::format("the lake \"{}\" is filled by something other than weft", lake_.name),
                 .cause = "weft's rows would mix with those and overwrite some",
                 .fix = "name other databases with --lake-db and --graph-db",
                 .kind = ErrorKind::kRefused});
  }
  read("url", "weft_instance", [&](const Row& row) { url_ = row.View(0); });
  holds_demo_ = url_ == kDemoInstance;
  if (holds_demo_) {
    url_.clear();
    return;
  }
  read("source_id, path, source_type", "siphon_routes", [&](const Row& row) {
    if (row.View(2) == "Project") paths_[by_path_[Lower(row.View(1))] = row.Int(0)] = row.View(1);
  });
  read("source_id, path", "siphon_redirect_routes", [&](const Row& row) { redirects_[row.Text(1)] = row.Int(0); });
  read("id, username, name, email, public_email, user_type", "siphon_users", [&](const Row& row) {
    const std::string type = ValueOr(GetLakeTable("siphon_users").enums.at("user_type"), row.Int(5));
    users_[row.Int(0)] = {row.Text(1), row.Text(2), row.Text(3), row.Text(4), type};
    if (!row.View(1).empty()) by_username_[Lower(row.View(1))] = row.Int(0);
  });
}

std::string Registry::PathOf(Id project) const { return ValueOr(paths_, project); }

bool Registry::WasAt(Id project, const std::string& path) const { return ValueOr(redirects_, Lower(path)) == project; }

Id Registry::ProjectAt(const std::string& path) const {
  const Id current = ValueOr(by_path_, Lower(path));
  return current != 0 ? current : ValueOr(redirects_, Lower(path));
}

void Registry::RequireOwnGraph(const Database& graph) const {
  const VersionedTable& table = Ontology::Builtin().Node("Project").table;
  if (holds_demo_ || std::ranges::count(graph.TableNames(), table.name) == 0) return;
  const Ids projects = graph.store.SelectIds({"SELECT id FROM {}", {LiveRows(graph, table)}});
  if (std::ranges::all_of(projects, [&](Id project) { return paths_.contains(project); })) return;
  throw Error({.what = fmt::format("the graph \"{}\" was made from another lake than \"{}\"", graph.name, lake_.name),
               .cause = "it has projects that this lake lacks",
               .fix = "give --lake-db and --graph-db together",
               .kind = ErrorKind::kRefused});
}

void Registry::AdmitUrl(const std::string& url, bool move_confirmed) {
  if (!url_.empty() && url_ != url && !move_confirmed) {
    throw Error({.what = "the store holds another GitLab instance",
                 .cause = fmt::format("it was filled from {}, and ids from {} would collide with those", url_, url),
                 .fix = "give this instance a store of its own with --data, or if the same instance has a new address, "
                        "repeat with --rename",
                 .kind = ErrorKind::kRefused});
  }
  url_ = url;
}

void Registry::Admit(const ProjectLoad& project, bool renames_confirmed) {
  AdmitPath(project.id, project.path, renames_confirmed);
  for (const auto& [id, account] : project.users) AdmitUser(id, account, renames_confirmed);
}

void Registry::AdmitPath(Id project, const std::string& path, bool renames_confirmed) {
  const std::string before = PathOf(project);
  const Id holder = ValueOr(by_path_, Lower(path));
  if (!before.empty() && holder != project) {
    if (!renames_confirmed) {
      RefuseContradiction(
          fmt::format("project {} is stored as {}, and the source has it as {}", project, before, path));
    }
    by_path_.erase(Lower(before));
    redirects_[Lower(before)] = project;
  }
  if (holder != 0 && holder != project) {
    if (!renames_confirmed) {
      RefuseContradiction(
          fmt::format("{} is stored as project {}, and the source has it as {}", path, holder, project));
    }
    // Its new path is not known, and its history is still wanted.
    paths_[holder] = fmt::format("{}-renamed-{}", paths_[holder], holder);
    by_path_[Lower(paths_[holder])] = holder;
  }
  ClearWayFor(path, renames_confirmed);
  redirects_.erase(Lower(path));
  by_path_[Lower(path)] = project;
  paths_[project] = path;
}

// A group can take a former project's path, or the reverse. What was stored there keeps its history under another name.
void Registry::ClearWayFor(const std::string& path, bool renames_confirmed) {
  for (auto& [id, stored] : paths_) {
    if (ValueOr(by_path_, Lower(stored)) != id) continue;
    if (!Lower(stored).starts_with(Lower(path) + "/") && !Lower(path).starts_with(Lower(stored) + "/")) continue;
    if (!renames_confirmed) {
      throw Error({.what = "a path cannot be both a project and a group",
                   .cause = fmt::format("{} and {} would both be projects", path, stored),
                   .fix = "check the path; if the stored project has moved or gone, repeat with --rename",
                   .kind = ErrorKind::kRefused});
    }
    by_path_.erase(Lower(stored));
    stored.insert(std::min(stored.size(), path.size()), fmt::format("-renamed-{}", id));
    by_path_[Lower(stored)] = id;
  }
}

void Registry::AdmitUser(Id user, const Account& account, bool renames_confirmed) {
  Account& known = users_[user];
  const std::string username = Lower(account.username);
  if (const Id holder = ValueOr(by_username_, username); !username.empty() && holder != user) {
    if (!renames_confirmed && !known.username.empty()) {
      RefuseContradiction(
          fmt::format("user {} is stored as @{}, and the source has @{}", user, known.username, account.username));
    }
    if (!renames_confirmed && holder != 0) {
      RefuseContradiction(
          fmt::format("@{} is stored as user {}, and the source has {}", account.username, holder, user));
    }
    if (holder != 0) {
      users_[holder].username.clear();
      changed_users_.insert(holder);
    }
    by_username_.erase(Lower(known.username));
    by_username_[username] = user;
  }
  // What an export knows of someone who is not a member only fills gaps.
  const bool stub_of_named = username.empty() && !known.username.empty();
  for (const auto field :
       {&Account::username, &Account::name, &Account::email, &Account::public_email, &Account::user_type}) {
    if (!(account.*field).empty() && (!stub_of_named || (known.*field).empty())) known.*field = account.*field;
  }
  changed_users_.insert(user);
}

void Registry::StageProjects(LakeWriter& rows) const {
  const auto route = [&](const char* table, Id id, Id source, const char* type, std::string_view path, Id space,
                         const std::string& traversal_path) {
    rows.Add(table, {{"id", id},
                     {"source_id", source},
                     {"source_type", type},
                     {"path", path},
                     {"namespace_id", space},
                     {"traversal_path", traversal_path}});
  };
  const auto add_namespace = [&](Id id, const char* type, std::string_view path, const std::string& traversal_path) {
    const std::optional<Id> parent = ParentPath(path).empty() ? std::nullopt : std::optional(GroupId(ParentPath(path)));
    rows.Add("siphon_namespaces", {{"id", id},
                                   {"name", LastSegment(path)},
                                   {"path", LastSegment(path)},
                                   {"type", type},
                                   {"parent_id", parent},
                                   {"visibility_level", "private"},
                                   {"organization_id", kOrganization}});
    rows.Add("namespace_traversal_paths", {{"id", id}, {"traversal_path", traversal_path}});
  };
  const auto enrol = [&](std::string_view root) {
    const Id id = GroupId(root);
    rows.Add("namespace_traversal_paths", {{"id", id}, {"traversal_path", GroupTraversalPath(root)}});
    rows.Add("siphon_knowledge_graph_enabled_namespaces",
             {{"id", id}, {"root_namespace_id", id}, {"traversal_path", GroupTraversalPath(root)}});
  };
  std::map<Id, std::string_view> groups;
  for (const auto& [project, path] : paths_) {
    const Id space = ProjectNamespaceId(project);
    const std::string traversal_path = ProjectTraversalPath(project, path);
    add_namespace(space, "Project", path, traversal_path);
    route("siphon_routes", space, project, "Project", path, space, traversal_path);
    rows.Add("project_namespace_traversal_paths", {{"id", project}, {"traversal_path", traversal_path}});
    for (auto group = ParentPath(path); !group.empty(); group = ParentPath(group))
      groups.emplace(GroupId(group), group);
  }
  for (const auto& [path, project] : redirects_) {
    route("siphon_redirect_routes", StableId(path), project, "Project", path, ProjectNamespaceId(project),
          ProjectTraversalPath(project, paths_.at(project)));
    // A top-level group that a project left stays enrolled, so that its rows there go instead of freezing.
    enrol(RootOf(path));
  }
  for (const auto& [id, path] : groups) {
    // Users and top-level groups share one space of names.
    add_namespace(id, by_username_.contains(Lower(path)) ? "User" : "Group", path, GroupTraversalPath(path));
    route("siphon_routes", id, id, "Namespace", path, id, GroupTraversalPath(path));
    if (ParentPath(path).empty()) enrol(path);
  }
}

std::uint64_t Registry::Publish() {
  LakeWriter rows(lake_);
  rows.Add("weft_instance", {{"id", 1}, {"url", url_}});
  std::uint64_t written = rows.Replace("weft_instance", "true");
  for (const Id id : changed_users_) {
    const Account& user = users_[id];
    rows.Add("siphon_users", {{"id", id},
                              {"username", user.username},
                              {"name", user.name},
                              {"email", user.email},
                              {"public_email", user.public_email},
                              {"organization_id", kOrganization},
                              {"user_type", user.user_type.empty() ? "human" : user.user_type}});
  }
  written += rows.Replace("siphon_users", {"id IN {}", {Sql::Set(Ids(changed_users_.begin(), changed_users_.end()))}});
  StageProjects(rows);
  // Redirects first: a crash must not lose a former path.
  for (const char* table : {"siphon_redirect_routes", "siphon_routes", "siphon_namespaces", "namespace_traversal_paths",
                            "project_namespace_traversal_paths", "siphon_knowledge_graph_enabled_namespaces"}) {
    written += rows.Replace(table, "true");
  }
  return written;
}

}  // namespace weft
