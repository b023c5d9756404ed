#include "sources/postgres/catalog.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace weft {
namespace {

constexpr std::string_view kPrefix = "siphon_";

// The first that exists counts.
std::vector<std::string> NamesOf(const std::string& table) {
  static const std::map<std::string, std::vector<std::string>> others = {
      {"work_items", {"issues"}},
      {"merge_requests", {"merge_requests"}},
      {"weft_diff_commits", {"merge_request_diff_commits"}},
      {"weft_commits_metadata", {"merge_request_commits_metadata"}},
      {"weft_commit_users", {"merge_request_diff_commit_users"}},
      {"siphon_merge_requests_closing_issues", {"merge_request_issues", "merge_requests_closing_issues"}},
      {"siphon_knowledge_graph_enabled_namespaces", {}}};
  if (others.contains(table)) return others.at(table);
  if (!table.starts_with(kPrefix)) return {};
  const std::string name = table.substr(kPrefix.size());
  return name.starts_with("p_") ? std::vector{name, name.substr(2)} : std::vector{name};
}

struct Found {
  std::string oid, entry;  // The second is that of its place in the publication.
  bool plain_identity = false, locked = false;
  std::map<std::string, std::uint32_t> types;
  std::set<std::string> key, published;
};

std::map<std::string, Found> ReadTables(Postgres& postgres, const std::vector<const LakeTable*>& tables) {
  std::vector<std::string> names;
  for (const LakeTable* table : tables) {
    for (const std::string& name : NamesOf(table->name)) names.push_back(name);
  }
  std::map<std::string, Found> found;
  for (const auto& row : postgres.Run(fmt::format(
           R"(WITH tables AS MATERIALIZED (
                SELECT c.*, NOT EXISTS (SELECT FROM pg_partition_tree(c.oid) t JOIN pg_class part ON part.oid = t.relid WHERE part.relreplident <> 'd') AS plain,
                       EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgname LIKE 'gitlab_schema_write_trigger%') AS locked
                FROM pg_class c WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND relname = ANY ('{{{}}}'))
              SELECT relname, c.oid, r.oid, plain AND relreplident = 'd', attname, atttypid, attnum = ANY (i.indkey),
                     r.oid IS NOT NULL AND coalesce(attnum = ANY (r.prattrs), true), locked
              FROM tables c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
              LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisprimary
              LEFT JOIN pg_publication_rel r ON r.prrelid = c.oid AND r.prpubid = (SELECT oid FROM pg_publication WHERE pubname = '{}'))",
           Join(names, ","), kPublication))) {
    Found& table = found.try_emplace(row[0], Found{row[1], row[2], row[3] == "t", row[8] == "t"}).first->second;
    table.types[row[4]] = ParseInteger(row[5]).value_or(0);
    if (row[6] == "t") table.key.insert(row[4]);
    if (row[7] == "t") table.published.insert(row[4]);
  }
  return found;
}

// Publishing a table without its whole replica identity would make GitLab's own updates of it fail.
void Describe(SourceTable& table, const Found& found) {
  const std::vector<std::string> key = table.lake->identity();
  if (!std::ranges::all_of(key, [&](const std::string& column) { return found.key.contains(column); })) {
    table.problem = fmt::format("{}its primary key lacks {}", kSkipped, Join(key));
    return;
  }
  if (!found.plain_identity) {
    table.problem =
        fmt::format("{}run ALTER TABLE {} REPLICA IDENTITY DEFAULT, on its partitions too", kSkipped, table.name);
    return;
  }
  if (found.locked) {
    table.problem =
        fmt::format("{}GitLab has locked it here, so it is in another database; give --ci and --sec", kSkipped);
    return;
  }
  std::vector<std::string> absent;
  for (const ColumnSpec& column : table.lake->columns) {
    if (!found.types.contains(column.name) && column.name != "traversal_path") absent.push_back(column.name);
  }
  for (const auto& [column, type] : found.types) {
    // GitLab widens a key by swapping it with such a twin.
    const bool in_key = found.key.contains(ReplaceAll(column, "_convert_to_bigint", ""));
    // A finding's data can quote the secret that it found.
    const bool listed =
        table.lake->FindColumn(column) != nullptr && column != "traversal_path" && column != "finding_data";
    if (!in_key && !listed) continue;
    table.columns.push_back(column);
    table.types.push_back(type);
  }
  if (!absent.empty()) table.problem = "lacks " + Join(absent);
  table.published = std::ranges::equal(found.published, table.columns);
  table.signature = fmt::format("{} {} {}", found.oid, found.entry, Join(table.columns, ","));
}

}  // namespace

std::string SourceTable::ColumnList() const {
  std::vector<std::string> quoted;
  for (const std::string& column : columns) quoted.push_back(PgName(column));
  return Join(quoted);
}

std::vector<const LakeTable*> ReplicatedTables() {
  std::vector<const LakeTable*> tables;
  for (const std::string& name : LakeTableNames()) {
    if (!NamesOf(name).empty()) tables.push_back(&GetLakeTable(name));
  }
  std::ranges::sort(tables, {}, [](const LakeTable* table) {
    return std::pair(table->FindColumn("traversal_path") != nullptr, table->name);
  });
  return tables;
}

std::string DatabaseOf(const LakeTable& table) {
  const auto has = [&](const char* part) { return table.name.find(part) != std::string::npos; };
  return has("_ci_") ? "ci" : has("_vulnerabilit") || has("_security_") || has("_sbom_") ? "sec" : "main";
}

std::string SourceOf(Postgres& postgres) {
  return postgres.Text("SELECT system_identifier || '/' || current_database() FROM pg_control_system()");
}

std::vector<SourceTable> ReadCatalog(Postgres& postgres, const std::vector<const LakeTable*>& tables) {
  const std::map<std::string, Found> found = ReadTables(postgres, tables);
  std::vector<SourceTable> all;
  for (const LakeTable* lake : tables) {
    const std::vector<std::string> names = NamesOf(lake->name);
    const auto name = std::ranges::find_if(names, [&](const std::string& one) { return found.contains(one); });
    SourceTable& table = all.emplace_back(SourceTable{.lake = lake,
                                                      .name = name == names.end() ? names.back() : *name,
                                                      .problem = name == names.end() ? kAbsent : ""});
    if (name != names.end()) Describe(table, found.at(*name));
  }
  return all;
}

bool UpdatePublication(Postgres& postgres, const std::vector<SourceTable>& tables) {
  std::vector<std::string> entries;
  bool current = true;
  for (const SourceTable& table : tables) {
    if (table.columns.empty()) continue;
    entries.push_back(fmt::format("public.{} ({})", table.name, table.ColumnList()));
    current = current && table.published;
  }
  const std::string state =
      postgres.Text(fmt::format("SELECT pubviaroot AND pubinsert AND pubupdate AND pubdelete AND pubtruncate AND {} = "
                                "(SELECT count(*) FROM pg_publication_rel WHERE prpubid = p.oid AND prqual IS NULL) "
                                "FROM pg_publication p WHERE pubname = '{}'",
                                entries.size(), kPublication));
  if (current && state == "t") return false;
  const std::string options = "(publish_via_partition_root = true, publish = 'insert, update, delete, truncate')";
  const std::string statement =
      state.empty() ? fmt::format("CREATE PUBLICATION {} FOR TABLE {} WITH {}", kPublication, Join(entries), options)
                    : fmt::format("ALTER PUBLICATION {0} SET TABLE {1}; ALTER PUBLICATION {0} SET {2}", kPublication,
                                  Join(entries), options);
  try {
    postgres.Run(statement);
  } catch (const Error& error) {
    throw Error({.what = "cannot set up the publication",
                 .cause = error.problem().cause,
                 .fix = "as the tables' owner, or a superuser, run: " + statement});
  }
  return true;
}

}  // namespace weft
