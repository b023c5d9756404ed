#include "index/rule_pipeline.h"

#include "ontology/graph_tables.h"

namespace weft {
namespace {

Selection Select(const Pass& pass, const Ids& roots, std::optional<NodeSets> owners) {
  return {pass.places.Table(roots), pass.places.Keys(), std::move(owners)};
}

std::uint64_t WriteNodes(const Pass& pass, const NodeType& node, const Ids& roots, const Selection& selection) {
  std::vector<Sql> scope;
  if (selection.owners) scope.push_back({"id IN {}", {Sql::Set(IdsOf(*selection.owners, node))}});
  if (!node.global()) scope.push_back(UnderRoots(roots));
  const Sql select = pass.lake.Size(node.source) == 0 ? Sql() : SelectNodes(pass.lake, node, selection);
  return Reconcile(pass.graph, node.table, Sql::All(scope), pass.lake.store(), select);
}

std::uint64_t WriteEdges(const Pass& pass, const Pipeline& pipeline, const Ids& roots, const Selection& selection) {
  if (pipeline.edges.empty()) return 0;
  std::map<const NodeType*, Sql> owner_sets;
  for (const auto& [type, ids] : selection.owners.value_or(NodeSets())) owner_sets[type] = Sql::Set(ids);
  std::vector<Sql> owned;
  for (const EdgeType* type : pipeline.edges) {
    if (!selection.owners) {
      owned.push_back(IsOfType(*type));
    } else if (owner_sets.contains(&type->owner())) {
      owned.push_back({"{} AND {} IN {}", {IsOfType(*type), type->owner_column(), owner_sets[&type->owner()]}});
    }
  }
  return Reconcile(pass.graph, EdgeTable(), Sql::All({Sql::Any(owned), UnderRoots(roots)}), pass.lake.store(),
                   SelectEdges(pass.lake, pipeline, selection));
}

// The owners of rows that name a node which may have come or gone.
Ids Referrers(const Pass& pass, const EdgeRule& rule, Changes& changes) {
  const Ids& ends = changes.Nodes(rule.type->other());
  if (ends.empty() || pass.lake.Size(rule.source()) == 0) return {};
  const Sql names_end("{} IN {}", {rule.other_id, Sql::Set(ends)});
  if (NamesSide(rule.other_id) || NamesSide(rule.where)) {
    return pass.lake.store().SelectIds({"SELECT id {} AND {}", {FromRuleRows(pass.lake, rule, {}), names_end}});
  }
  return pass.lake.store().SelectIds({"SELECT DISTINCT {} FROM {} WHERE {} AND ({}) AND ({})",
                                      {rule.owner_id, pass.lake.Versions(rule.source()), names_end, rule.where,
                                       rule.link_table.empty() ? rule.type->owner().where : "true"}});
}

// The owners that changed link rows have, or had.
Ids LinkOwners(const Pass& pass, const EdgeRule& rule, const Changes& changes) {
  if (!changes.Touches(rule.link_table)) return {};
  // A row that moved to another owner may have left no older version, but it did leave an edge.
  const Sql same_other("{} AND {} IN {}", {IsOfType(*rule.type), rule.type->other_column(),
                                           Sql::Set(changes.Values(rule.link_table, rule.other_id))});
  return Union(
      changes.Values(rule.link_table, rule.owner_id),
      pass.graph.store.SelectIds(
          {"SELECT DISTINCT {} FROM {}", {rule.type->owner_column(), LiveRows(pass.graph, EdgeTable(), same_other)}}));
}

}  // namespace

std::uint64_t RebuildByRules(const Pass& pass, const Pipeline& pipeline, const Ids& roots) {
  const Selection all = Select(pass, roots, std::nullopt);
  const std::uint64_t nodes = pipeline.node == nullptr ? 0 : WriteNodes(pass, *pipeline.node, roots, all);
  return nodes + WriteEdges(pass, pipeline, roots, all);
}

std::uint64_t UpdateByRules(const Pass& pass, const Pipeline& pipeline, const Ids& roots, Changes& changes) {
  std::uint64_t written = 0;
  NodeSets owners;
  if (pipeline.node != nullptr) Merge(owners, *pipeline.node, changes.NodesWithSides(*pipeline.node));
  if (!owners.empty()) written += WriteNodes(pass, *pipeline.node, roots, Select(pass, roots, owners));
  for (const EdgeRule* rule : pipeline.rules) {
    const NodeType& owner = rule->type->owner();
    Merge(owners, owner, changes.Nodes(owner));
    Merge(owners, owner, Referrers(pass, *rule, changes));
    Merge(owners, owner, LinkOwners(pass, *rule, changes));
  }
  if (!owners.empty()) written += WriteEdges(pass, pipeline, roots, Select(pass, roots, owners));
  return written;
}

}  // namespace weft
