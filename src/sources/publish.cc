#include "sources/publish.h"

#include <atomic>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "lake/reader.h"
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

// A path ends in the project's namespace wherever the project has been.
Sql InProject(Id project) { return {"endsWith(traversal_path, '/{}/')", {ProjectNamespaceId(project)}}; }

std::uint64_t ForgetPulls(LakeWriter& rows, Id project) {
  const Sql scope("project_id = {}", {project});
  std::uint64_t written = 0;
  for (const char* table : {"weft_pulls", "weft_pulled_items", kPulledGroupRows}) written += rows.Replace(table, scope);
  return written;
}

// A group's label or milestone stays while an item has it, or GitLab lists it for a pulled project.
std::uint64_t RemoveUnheldGroupRows(const Database& lake) {
  LakeReader reader(lake);
  const auto named = [&](const char* column, const char* table) {
    return Sql("SELECT DISTINCT ifNull({}, 0) FROM {}", {column, reader.Live(table)});
  };
  LakeWriter none(lake);
  const auto remove = [&](const char* table, const Sql& used) -> std::uint64_t {
    if (reader.Size(table) == 0) return 0;
    const Ids unheld =
        lake.store.SelectIds({"SELECT id FROM {} WHERE project_id IS NULL AND id NOT IN ({} UNION ALL {})",
                              {reader.Live(table), used, named("id", kPulledGroupRows)}});
    return unheld.empty() ? 0 : none.Replace(table, Sql::In("id", unheld));
  };
  const std::uint64_t labels = remove("siphon_labels", named("label_id", "siphon_label_links"));
  return labels +
         remove("siphon_milestones",
                {"{} UNION ALL {}", {named("milestone_id", "work_items"), named("milestone_id", "merge_requests")}});
}

}  // namespace

std::uint64_t PublishShared(const Database& lake, const std::string& url) {
  const std::uint64_t removed = RemoveUnheldGroupRows(lake);
  return removed + ResolveClosings(lake, url);
}

std::uint64_t PublishPart(const Database& lake, ProjectLoad& project, const Narrowing& narrow) {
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
  std::vector<std::function<void()>> tables;
  for (const std::string& table : ProjectTables()) {
    const Sql picked = narrow(table);
    if (picked.empty() && rows.Count(table) == 0) continue;
    // A tombstone has only its sort key, so the scope must be said in that.
    const Sql scope = picked.empty() ? "false"
                      : picked.text() == "true"
                          ? InProject(project.id)
                          : Sql("({0}) IN (SELECT {0} FROM {1} WHERE {2} AND {3})",
                                {Join(GetLakeTable(table).sort_key), lake.Table(table), InProject(project.id), picked});
    tables.emplace_back([&, table, scope] { written += rows.Replace(table, scope, stamps); });
  }
  RunTogether(tables, 2);

  const std::string_view root = RootOf(project.path);
  for (const auto& [table, ids] : project.group_row_ids) {
    written += project.group_rows->Replace(
        table, {"id IN {}", {Sql::Set(ToIds(ids))}},
        {{"traversal_path", Sql::Value(GroupTraversalPath(root))}, {"group_id", GroupId(root)}});
  }
  return written;
}

void RemoveProject(const Database& lake, Id project) {
  LakeWriter rows(lake);
  // If this is cut short, the project is still listed, and a pull starts it afresh.
  rows.Add("weft_pulls", {{"project_id", project}, {"list", "project"}});
  ForgetPulls(rows, project);
  for (const std::string& table : ProjectTables()) rows.Replace(table, InProject(project));
  rows.Replace("siphon_projects", {"id = {}", {project}});
  ForgetPulls(rows, project);
}

std::uint64_t Publish(const Database& lake, Registry& registry, std::vector<ProjectLoad>& projects) {
  std::uint64_t written = registry.Publish();
  for (ProjectLoad& project : projects) {
    written += ForgetPulls(*project.rows, project.id);
    written += PublishPart(lake, project, [](const std::string& /*table*/) { return "true"; });
  }
  return written + PublishShared(lake, registry.url());
}

void EmptyLakeAndGraph(const Database& lake, const Database& graph) {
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
