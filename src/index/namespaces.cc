#include "index/namespaces.h"

#include "index/places.h"
#include "ontology/graph_tables.h"
#include "store/block_writer.h"

namespace weft {
namespace {

// On namespace_traversal_paths. The enrolment's own path is not used: the lake can stamp it `0/`.
constexpr const char* kIsTopLevel =
    "match(traversal_path, '^[0-9]+/[0-9]+/$') AND endsWith(traversal_path, concat('/', toString(id), '/'))";

void Insert(const Database& graph, const VersionedTable& table, BlockWriter& rows) {
  graph.store.Insert(graph.Table(table.name), table.columns, [&] { return rows.Take(); });
}

// When each of the `disabled` roots is due, as far as the lake still says. 0 for one that is enrolled again.
std::map<Id, Micros> DueDates(LakeReader& lake, const Ids& disabled, Micros grace) {
  std::map<Id, Micros> dates;
  const Sql roots = Sql::Set(disabled);
  // A tombstone may carry only the row's key.
  const Sql enrolments(
      "SELECT root, max(newest), min(gone) FROM (SELECT max(root_namespace_id) AS root, "
      "max(_siphon_replicated_at) AS newest, argMax(_siphon_deleted, (_siphon_replicated_at, NOT _siphon_deleted)) AS "
      "gone "
      "FROM {} GROUP BY id) WHERE root IN {} GROUP BY root",
      {lake.Versions(kEnrolments), roots});
  lake.store().ForEachRow(enrolments,
                          [&](const Row& row) { dates[row.Int(0)] = row.Int(2) != 0 ? row.Int(1) + grace : 0; });
  const Sql subgroups("SELECT id, version FROM {} WHERE match(traversal_path, '^[0-9]+/[0-9]+/([0-9]+/)+$')",
                      {lake.Live(kNamespacePaths, {"id IN {}", {roots}})});
  lake.store().ForEachRow(subgroups, [&](const Row& row) {
    if (const auto enrolled = dates.find(row.Int(0)); enrolled != dates.end() && enrolled->second == 0)
      enrolled->second = row.Int(1);
  });
  return dates;
}

void WritePurges(const Database& graph, const std::map<Id, Purge>& purges) {
  BlockWriter rows(PurgeTable().columns);
  for (const auto& [root, purge] : purges) {
    rows[0].Add(root);
    rows[1].Add(purge.due);
    rows[2].Add(purge.done ? 1 : 0);
  }
  Reconcile(graph, PurgeTable(), "true", {[&] { return rows.Take(); }});
}

}  // namespace

Ids EnabledRoots(LakeReader& lake) {
  const Sql enrolled("id IN (SELECT root_namespace_id FROM {})", {lake.Live(kEnrolments)});
  return lake.store().SelectIds({"SELECT id FROM {} WHERE {}", {lake.Live(kNamespacePaths, enrolled), kIsTopLevel}});
}

NamespaceStates ReadNamespaceStates(const Database& graph) {
  NamespaceStates states;
  graph.store.ForEachRow({"SELECT namespace_id, enabled, changed_at FROM {}", {LiveRows(graph, NamespaceTable())}},
                         [&](const Row& row) { states[row.Int(0)] = {row.Int(1) != 0, row.Int(2)}; });
  return states;
}

Ids EnabledIn(const NamespaceStates& states) {
  Ids enabled;
  for (const auto& [root, state] : states) {
    if (state.enabled) enabled.push_back(root);
  }
  return enabled;
}

NamespaceStates RecordNamespaceStates(const Database& graph, const Ids& enabled, Micros watermark) {
  NamespaceStates states = ReadNamespaceStates(graph);
  for (const Id root : enabled) states.try_emplace(root);
  BlockWriter rows(NamespaceTable().columns);
  std::vector<Id> returned;
  for (auto& [root, state] : states) {
    if (state.enabled == Contains(enabled, root)) continue;
    if (!state.enabled && state.changed_at != 0) returned.push_back(root);
    state = {!state.enabled, watermark};
    rows[0].Add(root);
    rows[1].Add(state.enabled ? 1 : 0);
    rows[2].Add(watermark);
  }
  if (!returned.empty()) Reconcile(graph, PurgeTable(), {"namespace_id IN {}", {Sql::Set(returned)}}, {});
  Insert(graph, NamespaceTable(), rows);
  return states;
}

std::map<Id, Purge> ReadPurges(const Database& graph) {
  std::map<Id, Purge> purges;
  graph.store.ForEachRow(
      {"SELECT namespace_id, scheduled_deletion_date, purged FROM {}", {LiveRows(graph, PurgeTable())}},
      [&](const Row& row) { purges[row.Int(0)] = {row.Int(1), row.Int(2) != 0}; });
  return purges;
}

Ids SchedulePurges(LakeReader& lake, const Database& graph, const NamespaceStates& states, Micros now, Micros grace) {
  Ids disabled, due;
  for (const auto& [root, state] : states) {
    if (!state.enabled) disabled.push_back(root);
  }
  if (disabled.empty()) return due;
  const std::map<Id, Purge> before = ReadPurges(graph);
  std::map<Id, Purge> purges = before;
  for (const auto& [root, date] : DueDates(lake, disabled, grace)) {
    if (date == 0) {
      purges.erase(root);
    } else {
      purges[root].due = date;
    }
  }
  for (const auto& [root, purge] : purges) {
    if (!purge.done && purge.due <= now && Contains(disabled, root)) due.push_back(root);
  }
  if (purges != before) WritePurges(graph, purges);
  return due;
}

void PurgeNamespaces(const Database& graph, const Ontology& ontology, const Ids& due) {
  if (due.empty()) return;
  for (const VersionedTable* table : PlacedTables(ontology)) Reconcile(graph, *table, UnderRoots(due), {});
  Reconcile(graph, MissingEndTable(), Sql::In("namespace_id", due), {});
  std::map<Id, Purge> purges = ReadPurges(graph);
  for (const Id root : due) purges[root].done = true;
  WritePurges(graph, purges);
}

}  // namespace weft
