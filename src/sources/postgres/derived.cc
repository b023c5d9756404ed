#include "sources/postgres/derived.h"

#include <algorithm>

#include "base/text.h"
#include "index/places.h"
#include "sources/postgres/catalog.h"

namespace weft {
namespace {

// The columns that can say where a row is, in order, with the sign that makes a place's key of each.
std::vector<std::pair<std::string, int>> PlaceColumns(const LakeTable& table) {
  std::vector<std::pair<std::string, int>> columns = {
      {"namespace_id", -1}, {"member_namespace_id", -1}, {"group_id", -1}, {"target_project_id", 1}, {"project_id", 1}};
  std::erase_if(columns, [&](const auto& column) {
    return table.FindColumn(column.first) == nullptr || table.FindColumn("traversal_path") == nullptr;
  });
  return columns;
}

// (key, path)
Sql SelectPlaces(LakeReader& lake) {
  const Sql spaces(
      "(SELECT id, arrayStringConcat(arrayConcat([greatest(organization_id, 1)], traversal_ids), '/') || '/' AS path "
      "FROM {} WHERE notEmpty(traversal_ids))",
      {lake.Live("siphon_namespaces")});
  return {
      "(SELECT toInt64(-id) AS key, path FROM {0} UNION ALL SELECT projects.id, path FROM (SELECT id, "
      "project_namespace_id FROM {1}) AS projects "
      "JOIN {0} AS spaces ON spaces.id = project_namespace_id)",
      {spaces, lake.Live("siphon_projects")}};
}

void Replace(const Database& lake, const char* table, const Sql& scope, const Sql& select) {
  EnsureTables(lake, {&GetLakeTable(table)});
  Reconcile(lake, GetLakeTable(table), scope, lake.store, select);
}

}  // namespace

ChangeWriter::Stamper Derived::StamperFor(const LakeTable& table) const {
  const auto index = [&](std::string_view name) { return table.FindColumn(name) - table.columns.data(); };
  std::vector<std::pair<std::size_t, int>> columns;
  for (const auto& [name, sign] : PlaceColumns(table)) columns.emplace_back(index(name), sign);
  return [this, columns, path = columns.empty() ? 0 : index("traversal_path")](TextRow& row) {
    for (const auto& [column, sign] : columns) {
      const auto found = paths_.find(sign * ParseInteger(row[column].text).value_or(0));
      row[path] = found == paths_.end() ? TextValue() : TextValue{TextValue::State::kText, found->second};
      if (found != paths_.end()) return;
    }
  };
}

// The new copy and the old one's tombstone share a version, and on a tie the live one wins.
void Derived::Restamp(LakeReader& lake, const Sql& places, const std::vector<std::string>& former_paths) {
  const Sql misplaced("traversal_path IN {}", {Sql::Set(former_paths)});
  for (const LakeTable* table : ReplicatedTables()) {
    std::vector<Sql> joins, paths;
    for (const auto& [column, sign] : PlaceColumns(*table)) {
      joins.push_back(
          {"LEFT JOIN (SELECT key AS _key_{0}, path AS _path_{0} FROM {1}) AS _by_{0} ON _key_{0} = toInt64({2} * "
           "ifNull({0}, 0))",
           {column, places, sign}});
      paths.push_back({"nullIf(_path_{}, '')", {column}});
    }
    if (joins.empty() || lake.Size(table->name) == 0 ||
        lake_.store.SelectInt({"SELECT 1 FROM {} WHERE {} LIMIT 1", {lake_.Table(table->name), misplaced}}) == 0)
      continue;
    Columns others = table->columns;
    std::erase_if(others, [](const ColumnSpec& column) { return column.name == "traversal_path"; });
    lake_.store.Execute(
        {"INSERT INTO {0} ({1}, traversal_path, {2}, {3}) SELECT {1}, if(_old, traversal_path, _path), {4}, _old FROM "
         "(SELECT _rows.*, coalesce({5}, traversal_path) AS _path FROM {6} AS _rows {7} WHERE _path != traversal_path) "
         "ARRAY JOIN [false, true] AS _old",
         {lake_.Table(table->name), ColumnNames(others), table->version, table->deleted,
          Sql::Time(ledger_.NextVersion()), Sql::Join(paths, ", "), lake.Live(table->name, misplaced),
          Sql::Join(joins, " ")}});
  }
}

// Rows are restamped first, since only the stored paths say which ones moved.
void Derived::UpdatePlaces() {
  LakeReader lake(lake_);
  const Sql places = SelectPlaces(lake);
  const Sql stored("(SELECT toInt64(-id) AS key, traversal_path FROM {} UNION ALL SELECT id, traversal_path FROM {})",
                   {lake.Live(kNamespacePaths), lake.Live(kProjectPaths)});
  std::vector<std::string> former = {"0/"};
  bool changed = !std::exchange(knows_places_, true);
  lake_.store.ForEachRow(
      {"SELECT traversal_path, path FROM {} AS now FULL JOIN {} AS before USING key WHERE path != traversal_path",
       {places, stored}},
      [&](const Row& row) {
        if (!row.View(0).empty() && !row.View(1).empty()) former.push_back(row.Text(0));
        changed = true;
      });
  if (changed) {
    Restamp(lake, places, former);
    Replace(lake_, kNamespacePaths, "true",
            {"SELECT -key AS id, path AS traversal_path FROM {} WHERE key < 0", {places}});
    Replace(lake_, kProjectPaths, "true", {"SELECT key AS id, path AS traversal_path FROM {} WHERE key > 0", {places}});
    paths_.clear();
    lake_.store.ForEachRow({"SELECT key, path FROM {}", {places}},
                           [&](const Row& row) { paths_[row.Int(0)] = row.View(1); });
  }
  Replace(lake_, "siphon_knowledge_graph_enabled_namespaces", "true",
          {"SELECT -key AS id, id AS root_namespace_id, toDateTime64(0, 6) AS created_at, created_at AS updated_at, "
           "path AS traversal_path FROM {} "
           "WHERE -key IN (SELECT id FROM {} WHERE parent_id IS NULL AND {})",
           {places, lake.Live("siphon_namespaces"),
            groups_.empty() ? "true" : Sql("id IN (SELECT id FROM {})", {Named(lake)})}});
}

// (id, name). A group that was renamed keeps its former name as a redirect, until another takes it.
Sql Derived::Named(LakeReader& lake) const {
  return {
      "(SELECT * FROM (SELECT id, lower(path) AS name FROM {} WHERE parent_id IS NULL UNION ALL "
      "SELECT source_id, lower(path) FROM {} WHERE source_type = 'Namespace') WHERE name IN {})",
      {lake.Live("siphon_namespaces"), lake.Live("siphon_redirect_routes"), Sql::Set(groups_)}};
}

std::vector<std::string> Derived::UnknownGroups() const {
  std::vector<std::string> unknown = groups_;
  if (unknown.empty()) return unknown;
  LakeReader lake(lake_);
  lake_.store.ForEachRow({"SELECT name FROM {}", {Named(lake)}},
                         [&](const Row& row) { std::erase(unknown, row.Text(0)); });
  return unknown;
}

void Derived::UpdateCommits(LakeReader& lake, Micros since) {
  if (lake.Size("weft_diff_commits") == 0) return;
  const auto arrived = [&](const char* column, const char* table) {
    return Sql("(SELECT {} FROM {})", {column, lake.Arrived(table, {since})});
  };
  const auto live = [&](const char* columns, const char* table, const Sql& filter) {
    return Sql("(SELECT {} FROM {})", {columns, lake.Live(table, since == 0 ? Sql() : filter)});
  };
  const Ids changed =
      since == 0 ? Ids()
                 : ToIds(lake_.store.SelectIds(
                       {"SELECT id FROM {} UNION ALL SELECT id FROM {} WHERE latest_merge_request_diff_id IN {}",
                        {arrived("id", "merge_requests"), lake.Versions("merge_requests"),
                         arrived("merge_request_diff_id", "weft_diff_commits")}}));
  if (since != 0 && changed.empty()) return;
  const Sql requests = live("id AS request, latest_merge_request_diff_id AS diff, target_project_id, traversal_path",
                            "merge_requests", Sql::In("id", changed));
  const Sql commits = live("*", "weft_diff_commits", {"merge_request_diff_id IN (SELECT diff FROM {})", {requests}});
  const Sql shared = live(
      "id, sha AS _sha, message AS _message, commit_author_id AS _author, authored_date AS _authored, committed_date "
      "AS _committed",
      "weft_commits_metadata", {"id IN (SELECT merge_request_commits_metadata_id FROM {})", {commits}});
  Replace(
      lake_, "weft_merge_request_commits", since == 0 ? "true" : Sql::In("merge_request_id", changed),
      {R"(SELECT request AS merge_request_id, _any_sha AS sha, relative_order, trimBoth(splitByChar('\n', _any_message, 1)[1], ' \t\r') AS title, name AS author_name,
                     email AS author_email, authored_at, committed_at, target_project_id AS project_id, traversal_path
              FROM (SELECT merge_request_diff_id, relative_order, if(_sha = '', sha, _sha) AS _any_sha, if(_sha = '', message, _message) AS _any_message,
                           if(_sha = '', commit_author_id, _author) AS author, ifNull(_authored, authored_date) AS authored_at, ifNull(_committed, committed_date) AS committed_at
                    FROM {1} AS commits LEFT JOIN {2} AS shared ON shared.id = merge_request_commits_metadata_id) AS whole
              JOIN {0} AS requests ON diff = merge_request_diff_id LEFT JOIN (SELECT id, name, email FROM {3}) AS users ON users.id = author
              WHERE _any_sha != '' ORDER BY relative_order LIMIT 1 BY request, _any_sha)",
       {requests, commits, shared, lake.Live("weft_commit_users")}});
}

void Derived::Update() {
  const Micros since = ledger_["derived"].saved_at, now = lake_.store.Now();
  LakeReader lake(lake_);
  const Arrivals arrivals =
      lake.CountArrivals({"siphon_namespaces", "siphon_projects", "merge_requests", "weft_diff_commits"}, {since});
  if (!knows_places_ || arrivals.contains("siphon_namespaces") || arrivals.contains("siphon_projects")) UpdatePlaces();
  LakeReader restamped(lake_);
  if (arrivals.contains("merge_requests") || arrivals.contains("weft_diff_commits") || since == 0)
    UpdateCommits(restamped, since);
  ledger_["derived"].saved_at = now;
}

}  // namespace weft
