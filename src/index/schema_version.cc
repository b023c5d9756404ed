#include "index/schema_version.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "ontology/definition.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

void Record(const Database& graph, const Ontology& ontology, bool backfilled) {
  graph.store.Execute(
      {"INSERT INTO {} (version, fingerprint, backfilled) SELECT {}, {}, {}",
       {graph.Table(SchemaVersionTable().name), ontology.version(), ontology.listed_fingerprint(), backfilled}});
}

// A property whose type changed starts again as its default, and its pipeline's backfill fills it.
void DropRetypedColumns(const Database& graph, const Ontology& ontology) {
  std::vector<Sql> drops;
  const Sql columns("SELECT table, name, type FROM system.columns WHERE database = {}", {Sql::Value(graph.name)});
  graph.store.ForEachRow(columns, [&](const Row& row) {
    for (const NodeType& node : ontology.nodes()) {
      const auto column = std::ranges::find(node.table.columns, row.View(1), &ColumnSpec::name);
      if (node.table.name != row.View(0) || column == node.table.columns.end() || column->type == row.View(2)) continue;
      drops.push_back({"ALTER TABLE {0} DROP COLUMN {1}", {graph.Table(node.table.name), Quoted(column->name)}});
    }
  });
  for (const Sql& drop : drops) graph.store.Execute(drop);
}

}  // namespace

Id FingerprintOf(const Ontology& ontology) {
  std::string text;
  for (const VersionedTable* table : GraphTables(ontology)) text += table->name + Structure(table->columns);
  for (const Pipeline& pipeline : ontology.pipelines()) text += pipeline.name + DefinitionOf(pipeline);
  return StableId(text);
}

SchemaState RequireKnownSchema(const Database& graph, const Ontology& ontology) {
  SchemaState state;
  const std::vector<std::string> tables = graph.TableNames();
  const auto exists = [&](const VersionedTable* table) { return std::ranges::count(tables, table->name) > 0; };
  if (!exists(&SchemaVersionTable())) return state;
  graph.store.ForEachRow(
      {"SELECT version, fingerprint, backfilled FROM {} ORDER BY version", {LiveRows(graph, SchemaVersionTable())}},
      [&](const Row& row) { state = {row.Int(0), row.Int(1) == ontology.listed_fingerprint(), row.Int(2) != 0}; });
  state.current &= state.version == ontology.version() && std::ranges::all_of(GraphTables(ontology), exists);
  if (state.version <= ontology.version()) return state;
  throw Error({.what = fmt::format("a newer weft has written the graph in the database \"{}\"", graph.name),
               .cause = fmt::format("it has schema version {}, and this weft knows up to {}", state.version,
                                    ontology.version()),
               .state = "nothing was changed",
               .fix = "upgrade this weft, or give it a graph of its own with --graph-db",
               .kind = ErrorKind::kRefused});
}

bool HasAllColumns(const Database& graph, const Ontology& ontology) {
  std::vector<std::string> wanted;
  for (const VersionedTable* table : GraphTables(ontology)) {
    for (const ColumnSpec& column : table->columns)
      wanted.push_back(table->name + " " + column.name + " " + column.type);
  }
  return graph.store.SelectInt({"SELECT count() FROM system.columns WHERE database = {} AND concatWithSeparator(' ', "
                                "table, name, type) IN {}",
                                {Sql::Value(graph.name), Sql::Set(wanted)}}) == std::ssize(wanted);
}

Migration Migrate(const Database& graph, const Ontology& ontology) {
  const SchemaState state = RequireKnownSchema(graph, ontology);
  if (state.current && state.backfilled) return {.backfilled = true};
  Migration migration;
  if (!state.current) {
    migration.tables_changed = EnsureTables(graph, {&SchemaVersionTable()});
    Record(graph, ontology, false);
  }
  DropRetypedColumns(graph, ontology);
  migration.tables_changed += EnsureTables(graph, GraphTables(ontology));
  return migration;
}

void MarkBackfilled(const Database& graph, const Ontology& ontology) { Record(graph, ontology, true); }

}  // namespace weft
