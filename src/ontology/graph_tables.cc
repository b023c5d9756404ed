#include "ontology/graph_tables.h"

namespace weft {
namespace {

constexpr const char* kLabel = "LowCardinality(String)";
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
      .sort_key = {"traversal_path", "relationship_kind", "source_id", "target_id", "source_kind", "target_kind"}};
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
      .columns = {{"key", "String"}, {"watermark", "DateTime64(6, 'UTC')"}, {"cursor_values", "String"}},
      .sort_key = {"key"}};
  return table;
}

const VersionedTable& DefinitionTable() {
  static const VersionedTable table = {.name = "pipeline_definitions",
                                       .columns = {{"pipeline", "String"}, {"fingerprint", "Int64"}},
                                       .sort_key = {"pipeline"}};
  return table;
}

std::vector<const VersionedTable*> GraphTables(const Ontology& ontology) {
  std::vector<const VersionedTable*> tables = {&CheckpointTable(), &DefinitionTable(), &EdgeTable(), &UnresolvedTable(),
                                               &EndedRelationTable()};
  for (const NodeType& node : ontology.nodes()) tables.push_back(&node.table);
  return tables;
}

Sql IsOfType(const EdgeType& type) {
  return {"(relationship_kind = '{}' AND source_kind = '{}' AND target_kind = '{}')",
          {type.kind, type.from->name, type.to->name}};
}

}  // namespace weft
