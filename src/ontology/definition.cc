#include "ontology/definition.h"

#include "base/text.h"
#include "ontology/rows.h"

namespace weft {
namespace {

std::string DefinitionOf(const std::vector<Side>& sides) {
  std::vector<std::string> parts;
  for (const Side& side : sides) {
    parts.insert(parts.end(), {side.name, side.source, side.where});
    for (const auto& [column, value] : side.matches) parts.insert(parts.end(), {column, value});
  }
  return Join(parts);
}

// What decides whether a node exists.
std::string ExistenceOf(const NodeType& node) {
  const std::string id = node.source.empty() ? "" : GetLakeTable(node.source).computed_id;
  return Join({node.name, node.source, id, node.where, node.place});
}

// The tables joined to the rule's rows.
std::vector<Side> SidesOf(const EdgeRule& rule) {
  if (!rule.link_table.empty()) return rule.joins;
  return NamesSide(ExpressionsOf(rule)) ? rule.type->owner().sides : std::vector<Side>();
}

}  // namespace

std::set<std::string> SourcesOf(const Pipeline& pipeline) {
  std::set<std::string> tables = DrivingTablesOf(pipeline);
  for (const Side& side : pipeline.node == nullptr ? std::vector<Side>() : pipeline.node->sides)
    tables.insert(side.source);
  for (const EdgeType* edge : pipeline.edges) tables.insert({edge->from->source, edge->to->source});
  for (const EdgeRule* rule : pipeline.rules) {
    for (const Side& side : SidesOf(*rule)) tables.insert(side.source);
  }
  tables.erase("");
  return tables;
}

std::set<std::string> DrivingTablesOf(const Pipeline& pipeline) {
  std::set<std::string> tables;
  if (pipeline.node != nullptr && !pipeline.node->source.empty()) tables.insert(pipeline.node->source);
  for (const EdgeRule* rule : pipeline.rules) tables.insert(rule->source());
  return tables;
}

std::string DefinitionOf(const Pipeline& pipeline) {
  // Raise it when the same files come to derive other rows, or to need other bookkeeping.
  std::vector<std::string> parts = {"engine 3"};
  if (const NodeType* node = pipeline.node) {
    parts.push_back(
        Join({ExistenceOf(*node), Structure(node->table.columns), Join(node->values), DefinitionOf(node->sides)}));
  }
  for (const EdgeType* edge : pipeline.edges) {
    parts.push_back(Join({edge->kind, edge->owner_column(), ExistenceOf(*edge->from), ExistenceOf(*edge->to)}));
  }
  for (const EdgeRule* rule : pipeline.rules) {
    parts.push_back(Join({rule->type->kind, rule->type->from->name, rule->type->to->name, rule->link_table,
                          ExpressionsOf(*rule), DefinitionOf(SidesOf(*rule)),
                          std::to_string(static_cast<int>(rule->same)), rule->describes_commit ? "describes" : ""}));
  }
  return Join(parts, "\n");
}

}  // namespace weft
