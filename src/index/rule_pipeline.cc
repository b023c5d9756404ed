#include "index/rule_pipeline.h"

#include "ontology/graph_tables.h"

namespace weft {

void RulePipeline::WriteNodes(const Sql& paths, const Selection& selection) {
  const NodeType& node = *pipeline_.node;
  std::vector<Sql> scope;
  if (selection.owners) scope.push_back({"id IN {}", {Sql::Set(IdsOf(*selection.owners, node))}});
  if (!node.global()) scope.push_back(paths);
  const Sql select = pass_.lake.Size(node.source) == 0 ? Sql() : SelectNodes(pass_.lake, node, selection);
  writer_.Apply(node.table, Sql::All(scope), pass_.lake.store(), select);
}

void RulePipeline::WriteEdges(const Sql& paths, const Selection& selection) {
  if (pipeline_.edges.empty()) return;
  std::map<const NodeType*, Sql> owner_sets;
  for (const auto& [type, ids] : selection.owners.value_or(NodeSets())) owner_sets[type] = Sql::Set(ids);
  std::vector<Sql> owned;
  for (const EdgeType* type : pipeline_.edges) {
    if (!selection.owners) {
      owned.push_back(IsOfType(*type));
    } else if (owner_sets.contains(&type->owner())) {
      owned.push_back({"{} AND {} IN {}", {IsOfType(*type), type->owner_column(), owner_sets[&type->owner()]}});
    }
  }
  writer_.Apply(EdgeTable(), Sql::All({Sql::Any(owned), paths}), pass_.lake.store(),
                SelectEdges(pass_.lake, pipeline_, selection));
}

// The owners of rows that name a node which may have come or gone.
Ids RulePipeline::Referrers(const EdgeRule& rule, Changes& changes) const {
  const Ids& ends = changes.Nodes(rule.type->other());
  if (ends.empty() || pass_.lake.Size(rule.source()) == 0) return {};
  const Sql names_end("{} IN {}", {rule.other_id, Sql::Set(ends)});
  if (NamesSide(rule.other_id) || NamesSide(rule.where)) {
    return pass_.lake.store().SelectIds({"SELECT id {} AND {}", {FromRuleRows(pass_.lake, rule, {}), names_end}});
  }
  return pass_.lake.store().SelectIds({"SELECT DISTINCT {} FROM {} WHERE {} AND ({}) AND ({})",
                                       {rule.owner_id, pass_.lake.Versions(rule.source()), names_end, rule.where,
                                        rule.link_table.empty() ? rule.type->owner().where : "true"}});
}

void RulePipeline::Rebuild(const Range& range) {
  const Selection all{.places = pass_.places.Table(range.places),
                      .enabled = pass_.places.Keys(),
                      .within = range.everything ? Sql() : Sql::Set(range.places)};
  if (pipeline_.node != nullptr) WriteNodes(range.paths, all);
  WriteEdges(range.paths, all);
}

void RulePipeline::Update(Changes& changes, NodeSets owners, const Ids& roots) {
  const auto select = [&] {
    return Selection{
        .places = pass_.places.Table(pass_.places.KeysUnder(roots)), .enabled = pass_.places.Keys(), .owners = owners};
  };
  if (pipeline_.node != nullptr) Merge(owners, *pipeline_.node, changes.NodesWithSides(*pipeline_.node));
  if (pipeline_.node != nullptr && !owners.empty()) WriteNodes(UnderRoots(roots), select());
  for (const EdgeRule* rule : pipeline_.rules) {
    Merge(owners, rule->type->owner(), Union(changes.Nodes(rule->type->owner()), Referrers(*rule, changes)));
  }
  if (!owners.empty()) WriteEdges(UnderRoots(roots), select());
}

}  // namespace weft
