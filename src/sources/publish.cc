#include "sources/publish.h"

#include <atomic>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "lake/schema.h"
#include "ontology/graph_tables.h"
#include "sources/closings.h"
#include "sources/hierarchy.h"
#include "store/lease.h"

namespace weft {
namespace {

// The tables whose rows each belong to one project: those with a path, but for what the registry and the closings fill.
std::vector<std::string> ProjectTables() {
  static const std::set<std::string> shared = {"namespace_traversal_paths",
                                               "project_namespace_traversal_paths",
                                               "siphon_routes",
                                               "siphon_redirect_routes",
                                               "siphon_namespace_details",
                                               "siphon_knowledge_graph_enabled_namespaces",
                                               "siphon_merge_requests_closing_issues",
                                               "weft_unresolved_closings"};
  std::vector<std::string> tables = LakeTableNames();
  std::erase_if(tables, [](const std::string& table) {
    return shared.contains(table) || GetLakeTable(table).FindColumn("traversal_path") == nullptr;
  });
  return tables;
}

std::uint64_t PublishProject(ProjectLoad& project) {
  LakeWriter& rows = *project.rows;
  const Id space = ProjectNamespaceId(project.id);
  const LakeWriter::Stamps stamps = {{"traversal_path", Sql::Value(ProjectTraversalPath(project.id, project.path))},
                                     {"project_id", project.id},
                                     {"target_project_id", project.id},
                                     {"namespace_id", space},
                                     {"member_namespace_id", space}};
  rows.Add("siphon_projects", {{"id", project.id},
                               {"name", LastSegment(project.path)},
                               {"path", LastSegment(project.path)},
                               {"description", project.description},
                               {"namespace_id", GroupId(ParentPath(project.path))},
                               {"visibility_level", project.visibility_level},
                               {"archived", project.archived},
                               {"project_namespace_id", space},
                               {"organization_id", kOrganization}});
  std::atomic<std::uint64_t> written = rows.Replace("siphon_projects", {"id = {}", {project.id}});
  // A path ends in the project's namespace wherever the project has been.
  const Sql scope("endsWith(traversal_path, '/{}/')", {space});
  std::vector<std::function<void()>> tables;
  for (const std::string& table : ProjectTables())
    tables.emplace_back([&, table] { written += rows.Replace(table, scope, stamps); });
  RunTogether(tables, 2);

  const std::string_view root = RootOf(project.path);
  for (const auto& [table, ids] : project.group_row_ids) {
    written += project.group_rows->Replace(
        table, {"id IN {}", {Sql::Set(ToIds(ids))}},
        {{"traversal_path", Sql::Value(GroupTraversalPath(root))}, {"group_id", GroupId(root)}});
  }
  return written;
}

}  // namespace

std::uint64_t Publish(const Database& lake, Registry& registry, std::vector<ProjectLoad>& projects) {
  std::uint64_t written = registry.Publish();
  for (ProjectLoad& project : projects) written += PublishProject(project);
  return written + ResolveClosings(lake, registry.url());
}

void RemoveDemo(const Database& lake, const Database& graph) {
  const auto empty = [](const Database& database, const std::string& table) {
    database.store.Execute({"TRUNCATE TABLE IF EXISTS {}", {database.Table(table)}});
  };
  const Lease lease(graph);
  for (const VersionedTable* table : GraphTables(Ontology::Builtin())) empty(graph, table->name);
  // The mark goes last, so that a removal cut short is finished by the next import.
  for (const std::string& table : LakeTableNames()) {
    if (table != "weft_instance") empty(lake, table);
  }
  empty(lake, "weft_instance");
}

}  // namespace weft
