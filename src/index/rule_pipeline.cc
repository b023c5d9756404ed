#include "index/rule_pipeline.h"

#include "ontology/graph_tables.h"

namespace weft {

// `owners` is null for all.
void RulePipeline::WriteNodes(const Sql& paths, const NodeSets* owners, const Selection& selection) {
  const NodeType& node = *pipeline_.node;
  std::vector<Sql> scope;
  if (owners != nullptr) scope.push_back(Sql::In("id", IdsOf(*owners, node)));
  if (!node.global()) scope.push_back(paths);
  const bool none = pass_.lake.Size(node.source) == 0;
  writer_.Apply(node.table, Sql::All(scope), pass_.lake.store(),
                none ? Sql() : SelectNodes(pass_.lake, node, selection));
}

NodeSets RulePipeline::WriteEdges(const Sql& paths, const NodeSets* owners, const Selection& selection) {
  std::map<std::pair<const NodeType*, std::string>, std::vector<const EdgeType*>> by_owner;
  for (const EdgeType* type : pipeline_.edges) by_owner[{&type->owner(), type->owner_column()}].push_back(type);
  if (by_owner.empty()) return {};
  std::vector<Sql> candidates, owned;
  for (const auto& [end, types] : by_owner) {
    candidates.push_back(owners == nullptr ? "true" : Sql::In(end.second, IdsOf(*owners, *end.first)));
    owned.push_back(Sql::All({candidates.back(), IsOfTypes(types)}));
  }
  // The engine tests each condition only on the edges that pass those before it.
  const Sql scope = Sql::All({IsOfKinds(pipeline_.edges), Sql::Any(candidates),
                              owners == nullptr ? IsOfTypes(pipeline_.edges) : Sql::Any(owned), paths});
  const NamedEnds ends = FindNamedEnds(pass_.lake, pipeline_, selection);
  if (!writer_.only_compares()) missing_.Record(selection, ends);
  writer_.Apply(EdgeTable(), scope, pass_.lake.store(), SelectEdges(pass_.lake, pipeline_, selection, ends));
  return ends.missing;
}

// The changed rows that are not nodes and never were, such as system notes.
Ids RulePipeline::NeverNodes(const Changes& changes) const {
  const NodeType& node = *pipeline_.node;
  if (node.where == "true") return {};
  Ids ids = changes.ArrivedIds(node.source, {"NOT ({})", {node.where}});
  if (ids.empty()) return ids;
  ids =
      Difference(ids, Union(changes.ArrivedIds(node.source, node.where), NodesIn(pass_.lake, node, changes.places())));
  return Difference(ids, pass_.graph.store.SelectIds(
                             {"SELECT id FROM {} WHERE {}", {pass_.graph.Table(node.table.name), Sql::In("id", ids)}}));
}

Selection RulePipeline::Select(const Ids& roots, NodeSets owners) const {
  return {.places = pass_.places.Table(pass_.places.KeysUnder(roots)),
          .everywhere = pass_.places.TableOfAll(),
          .owners = std::move(owners)};
}

// The owners of rows that name one of these as their other end.
Ids RulePipeline::Referrers(const EdgeRule& rule, const Ids& ends) const {
  if (ends.empty() || pass_.lake.Size(rule.source()) == 0) return {};
  Store& lake = pass_.lake.store();
  const Sql names_end = Sql::In(rule.other_id, ends);
  if (!NamesSide(rule.other_id) && !NamesSide(rule.where)) {
    return lake.SelectIds({"SELECT DISTINCT {} FROM {} WHERE {} AND ({}) AND ({})",
                           {rule.owner_id, pass_.lake.Versions(rule.source()), names_end, rule.where,
                            rule.link_table.empty() ? rule.type->owner().where : "true"}});
  }
  // An end that a join no longer finds is known only to the stored edges.
  const Sql stored = Sql::All({Sql::In(rule.type->other_column(), ends), IsOfType(*rule.type)});
  return Union(lake.SelectIds({"SELECT {} {} AND {}", {rule.owner_id, FromRuleRows(pass_.lake, rule, {}), names_end}}),
               pass_.graph.store.SelectIds(
                   {"SELECT {} FROM {}", {rule.type->owner_column(), LiveRows(pass_.graph, EdgeTable(), stored)}}));
}

// The owners of rows that lead to a changed row of a table that the rule joins by id.
Ids RulePipeline::ThroughJoins(const EdgeRule& rule, const Changes& changes) const {
  Ids owners;
  EdgeRule so_far{.type = rule.type, .link_table = rule.link_table, .owner_id = rule.owner_id, .where = "true"};
  for (const Side& join : rule.joins) {
    so_far.other_id = join.matches.front().value;
    if (const Ids changed = join.by_id() ? changes.ArrivedIds(join.source) : Ids(); !changed.empty()) {
      owners = Union(owners, pass_.lake.store().SelectIds({"SELECT {} {} AND {}",
                                                           {rule.owner_id, FromRuleRows(pass_.lake, so_far, {}),
                                                            Sql::In(so_far.other_id, changed)}}));
    }
    so_far.joins.push_back(join);
  }
  return owners;
}

void RulePipeline::Rebuild(const Range& range) {
  const Selection all{pass_.places.Table(range.places), pass_.places.TableOfAll(), range.everything, std::nullopt,
                      range.filing};
  if (pipeline_.node != nullptr) WriteNodes(range.paths, nullptr, all);
  WriteEdges(range.paths, nullptr, all);
}

void RulePipeline::Update(Changes& changes, NodeSets owners, const Ids& roots) {
  if (const NodeType* node = pipeline_.node) {
    Merge(owners, *node, Difference(changes.NodesWithSides(*node), NeverNodes(changes)));
    if (owners.contains(node)) WriteNodes(UnderRoots(roots), &owners, Select(roots, owners));
  }
  NodeSets flipped;
  for (const EdgeRule* rule : pipeline_.rules) {
    const NodeType& owner = rule->type->owner();
    const NodeType& other = rule->type->other();
    if (pass_.lake.Size(rule->source()) == 0) continue;
    if (!flipped.contains(&other)) flipped[&other] = missing_.CameOrWent(other, changes.Nodes(other), roots);
    Merge(owners, owner, Referrers(*rule, rule->reads_other_end() ? changes.Nodes(other) : flipped[&other]));
    Merge(owners, owner, ThroughJoins(*rule, changes));
    if (&owner == pipeline_.node) continue;
    Merge(owners, owner, NamesSide(ExpressionsOf(*rule)) ? changes.NodesWithSides(owner) : changes.Nodes(owner));
  }
  const NodeSets missing = owners.empty() ? NodeSets() : WriteEdges(UnderRoots(roots), &owners, Select(roots, owners));
  missing_.ForgetArrivals(roots, missing);
}

}  // namespace weft
