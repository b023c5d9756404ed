#include "ontology/graph_tables.h"

#include <set>

#include "base/text.h"

namespace weft {
namespace {

constexpr const char* kLabel = "LowCardinality(String)";
constexpr const char* kInstant = "DateTime64(6, 'UTC')";
constexpr const char* kTime = "Nullable(DateTime64(0, 'UTC'))";

}  // namespace

const VersionedTable& EdgeTable() {
  static const VersionedTable table = {
      .name = "gl_edge",
      .columns = {{"traversal_path", "String", "'0/'"},
                  {"relationship_kind", kLabel},
                  {"source_id", "Int64"},
                  {"target_id", "Int64"},
                  {"source_kind", kLabel},
                  {"target_kind", kLabel},
                  {"link_types", "Array(LowCardinality(String))"},
                  {"created_at", kTime}},
      .sort_key = {"traversal_path", "relationship_kind", "source_id", "target_id", "source_kind", "target_kind"},
      .extra = "INDEX by_version _version TYPE minmax GRANULARITY 1",
      .codecs = {{"source_id", "Delta, LZ4"}, {"target_id", "T64, LZ4"}, {"created_at", "T64, LZ4"}}};
  return table;
}

const VersionedTable& UnresolvedTable() {
  static const VersionedTable table = {
      .name = "unresolved_references",
      .columns = {{"traversal_path", "String"},
                  {"owner_kind", "String"},
                  {"owner_id", "Int64"},
                  {"note_id", "Int64"},
                  {"relationship_kind", "String"},
                  {"reference", "String"},
                  {"reason", "String"},
                  {"link_type", "String"},
                  {"wanted_kind", "String"},
                  {"wanted_path", "String"},
                  {"wanted_place", "Int64"},
                  {"wanted_iid", "Int64"},
                  {"wanted_id", "Int64"},
                  {"created_at", kTime}},
      .sort_key = {"traversal_path", "owner_kind", "owner_id", "note_id", "relationship_kind", "reference"}};
  return table;
}

const VersionedTable& EndedRelationTable() {
  static const VersionedTable table = {
      .name = "ended_relations",
      .columns = {{"traversal_path", "String"}, {"source_id", "Int64"}, {"target_id", "Int64"}},
      .sort_key = {"traversal_path", "source_id", "target_id"}};
  return table;
}

const VersionedTable& CheckpointTable() {
  static const VersionedTable table = {
      .name = "checkpoint",
      .columns = {{"key", "String"}, {"watermark", kInstant}, {"cursor_values", "String"}},
      .sort_key = {"key"}};
  return table;
}

const VersionedTable& PipelineTable() {
  static const VersionedTable table = {.name = "pipelines",
                                       .columns = {{"pipeline", "String"},
                                                   {"fingerprint", "Int64"},
                                                   {"last_error", "String"},
                                                   {"finished_at", kInstant},
                                                   {"finished_batches", "String"}},
                                       .sort_key = {"pipeline"}};
  return table;
}

const VersionedTable& NamespaceTable() {
  static const VersionedTable table = {
      .name = "namespaces",
      .columns = {{"namespace_id", "Int64"}, {"enabled", "Bool"}, {"changed_at", kInstant}},
      .sort_key = {"namespace_id"}};
  return table;
}

const VersionedTable& PurgeTable() {
  static const VersionedTable table = {
      .name = "namespace_deletion_schedule",
      .columns = {{"namespace_id", "Int64"}, {"scheduled_deletion_date", kInstant}, {"purged", "Bool"}},
      .sort_key = {"namespace_id"}};
  return table;
}

const VersionedTable& LinkOwnerTable() {
  static const VersionedTable table = {.name = "link_owners",
                                       .columns = {{"link", kLabel}, {"row_id", "Int64"}, {"owner_id", "Int64"}},
                                       .sort_key = {"link", "row_id", "owner_id"}};
  return table;
}

const VersionedTable& PendingOwnerTable() {
  static const VersionedTable table = {.name = "pending_owners",
                                       .columns = {{"owner_kind", kLabel}, {"owner_id", "Int64"}},
                                       .sort_key = {"owner_kind", "owner_id"}};
  return table;
}

const VersionedTable& HighestNoteTable() {
  static const VersionedTable table = {
      .name = "highest_note", .columns = {{"pipeline", "String"}, {"note_id", "Int64"}}, .sort_key = {"pipeline"}};
  return table;
}

const VersionedTable& FilledTablesTable() {
  static const VersionedTable table = {.name = "filled_tables", .columns = {{"name", "String"}}, .sort_key = {"name"}};
  return table;
}

const VersionedTable& MissingEndTable() {
  static const VersionedTable table = {
      .name = "missing_ends",
      .columns = {{"pipeline", "String"}, {"kind", "String"}, {"id", "Int64"}, {"namespace_id", "Int64"}},
      .sort_key = {"pipeline", "kind", "id", "namespace_id"}};
  return table;
}

const VersionedTable& PersonTable() {
  static const VersionedTable table = {.name = "gl_person",
                                       .columns = {{"person_id", "UUID"},
                                                   {"name", "String"},
                                                   {"user_ids", "Array(Int64)"},
                                                   {"addresses", "Array(String)"},
                                                   {"department", "String"},
                                                   {"excluded", "Bool"}},
                                       .sort_key = {"person_id"}};
  return table;
}

const VersionedTable& SchemaVersionTable() {
  static const VersionedTable table = {
      .name = "schema_versions",
      .columns = {{"version", "Int64"}, {"fingerprint", "Int64"}, {"backfilled", "Bool"}},
      .sort_key = {"version"}};
  return table;
}

std::vector<const VersionedTable*> DerivedTables(const Ontology& ontology) {
  std::vector<const VersionedTable*> tables = {&EdgeTable(), &UnresolvedTable(), &EndedRelationTable()};
  for (const NodeType& node : ontology.nodes()) tables.push_back(&node.table);
  return tables;
}

std::vector<const VersionedTable*> PlacedTables(const Ontology& ontology) {
  std::vector<const VersionedTable*> tables = DerivedTables(ontology);
  std::erase_if(tables, [](const VersionedTable* table) { return table->sort_key.front() != "traversal_path"; });
  return tables;
}

// Emptying the tables in this order never leaves a checkpoint that covers nothing, or an edge of a note above the
// highest.
std::vector<const VersionedTable*> GraphTables(const Ontology& ontology) {
  std::vector<const VersionedTable*> tables = {
      &CheckpointTable(),   &PipelineTable(),   &NamespaceTable(),     &PurgeTable(),  &LinkOwnerTable(),
      &PendingOwnerTable(), &MissingEndTable(), &SchemaVersionTable(), &PersonTable(), &FilledTablesTable()};
  for (const VersionedTable* table : DerivedTables(ontology)) tables.push_back(table);
  tables.push_back(&HighestNoteTable());
  return tables;
}

Sql IsOfType(const EdgeType& type) {
  return {"(relationship_kind = '{}' AND source_kind = '{}' AND target_kind = '{}')",
          {type.kind, type.from->name, type.to->name}};
}

Sql IsOfKinds(const std::vector<const EdgeType*>& types) {
  std::set<std::string> kinds;
  for (const EdgeType* type : types) kinds.insert(type->kind);
  return {"relationship_kind IN ('{}')", {Join({kinds.begin(), kinds.end()}, "', '")}};
}

Sql IsOfTypes(const std::vector<const EdgeType*>& types) {
  std::vector<Sql> each;
  for (const EdgeType* type : types) each.push_back(IsOfType(*type));
  return {"({} AND {})", {IsOfKinds(types), Sql::Any(each)}};
}

}  // namespace weft
