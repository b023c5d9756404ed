#include "index/rule_pipeline.h"

#include "ontology/graph_tables.h"

namespace weft {

// `owners` is null for all.
void RulePipeline::WriteNodes(const Sql& paths, const NodeSets* owners, const Selection& selection) {
  const NodeType& node = *pipeline_.node;
  std::vector<Sql> scope;
  if (owners != nullptr) scope.push_back(Sql::In("id", IdsOf(*owners, node)));
  if (!node.global()) scope.push_back(paths);
  const bool none = pass_.lake.Size(node.source) == 0 || (selection.owners && selection.owners->empty());
  writer_.Apply(node.table, Sql::All(scope), pass_.lake.store(),
                none ? Sql() : SelectNodes(pass_.lake, node, selection));
}

void RulePipeline::WriteEdges(const Sql& paths, const NodeSets* owners, const Selection& selection) {
  std::map<std::pair<const NodeType*, std::string>, std::vector<const EdgeType*>> by_owner;
  for (const EdgeType* type : pipeline_.edges) by_owner[{&type->owner(), type->owner_column()}].push_back(type);
  if (by_owner.empty()) return;
  std::vector<Sql> candidates, owned;
  for (const auto& [end, types] : by_owner) {
    candidates.push_back(owners == nullptr ? "true" : Sql::In(end.second, IdsOf(*owners, *end.first)));
    owned.push_back(Sql::All({candidates.back(), IsOfTypes(types)}));
  }
  // The engine tests the first condition on every edge, and the others only on those that pass.
  const Sql scope =
      Sql::All({Sql::Any(candidates), owners == nullptr ? IsOfTypes(pipeline_.edges) : Sql::Any(owned), paths});
  const bool none = selection.owners && selection.owners->empty();
  writer_.Apply(EdgeTable(), scope, pass_.lake.store(), none ? Sql() : SelectEdges(pass_.lake, pipeline_, selection));
}

// Leaves out the owners with no version that could be a node, such as system notes, which can only lose rows.
Selection RulePipeline::Select(const Ids& roots, NodeSets owners) const {
  for (auto& [type, ids] : owners) {
    if (type->where == "true") continue;
    ids = pass_.lake.store().SelectIds(
        {"SELECT id FROM {} WHERE {} AND ({})", {pass_.lake.Versions(type->source), Sql::In("id", ids), type->where}});
  }
  std::erase_if(owners, [](const auto& of_type) { return of_type.second.empty(); });
  return {.places = pass_.places.Table(pass_.places.KeysUnder(roots)),
          .enabled = pass_.places.Keys(),
          .owners = std::move(owners)};
}

// The owners of rows that name a node which may have come or gone.
Ids RulePipeline::Referrers(const EdgeRule& rule, Changes& changes) const {
  const Ids& ends = changes.Nodes(rule.type->other());
  if (ends.empty() || pass_.lake.Size(rule.source()) == 0) return {};
  const Sql names_end = Sql::In(rule.other_id, ends);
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
  if (pipeline_.node != nullptr) WriteNodes(range.paths, nullptr, all);
  WriteEdges(range.paths, nullptr, all);
}

void RulePipeline::Update(Changes& changes, NodeSets owners, const Ids& roots) {
  if (pipeline_.node != nullptr) Merge(owners, *pipeline_.node, changes.NodesWithSides(*pipeline_.node));
  if (pipeline_.node != nullptr && !owners.empty()) WriteNodes(UnderRoots(roots), &owners, Select(roots, owners));
  for (const EdgeRule* rule : pipeline_.rules) {
    Merge(owners, rule->type->owner(), Union(changes.Nodes(rule->type->owner()), Referrers(*rule, changes)));
  }
  if (!owners.empty()) WriteEdges(UnderRoots(roots), &owners, Select(roots, owners));
}

}  // namespace weft
