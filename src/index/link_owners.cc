#include "index/link_owners.h"

#include <algorithm>

#include "ontology/graph_tables.h"

namespace weft {
namespace {

std::string RowIdOf(const OwnerLink& link) { return GetLakeTable(link.table).id_column(); }

Sql NameOf(const OwnerLink& link) { return {"'{} {}'", {link.table, link.owner->name}}; }

// A column of the row's key cannot change.
bool IsFixed(const OwnerLink& link) { return std::ranges::count(GetLakeTable(link.table).key, link.owner_id) > 0; }

bool LakeRemembers(const Pass& pass, const OwnerLink& link) {
  return pass.lake.KeepsFormerValues(link.table, link.owner_id);
}

Sql SelectOwners(const OwnerLink& link, const Sql& rows) {
  return {"SELECT {} AS link, {} AS row_id, toInt64(ifNull({}, 0)) AS owner_id FROM {} WHERE ({}) AND owner_id != 0",
          {NameOf(link), RowIdOf(link), link.owner_id, rows, link.where}};
}

// Only ever adds, so the scope to compare with is empty.
void Record(const Pass& pass, const std::vector<Sql>& selects) {
  if (!selects.empty())
    Reconcile(pass.graph, LinkOwnerTable(), "false", pass.lake.store(), Sql::Join(selects, " UNION ALL "));
}

}  // namespace

std::set<OwnerLink> LinksOf(const Pipeline& pipeline) {
  std::set<OwnerLink> links;
  const auto add_sides = [&](const NodeType& node) {
    for (const Side& side : node.sides) {
      if (!side.by_id()) links.insert({side.source, side.matches.front().column, &node, side.where});
    }
  };
  if (pipeline.node != nullptr) add_sides(*pipeline.node);
  for (const EdgeRule* rule : pipeline.rules) {
    if (rule->link_table.empty() && NamesSide(ExpressionsOf(*rule))) add_sides(rule->type->owner());
    if (rule->link_table.empty()) continue;
    links.insert({rule->link_table, rule->owner_id, &rule->type->owner()});
    if (rule->type->is_relation()) links.insert({rule->link_table, rule->other_id, &rule->type->other()});
  }
  return links;
}

void RecordAllLinkOwners(const Pass& pass, const std::set<OwnerLink>& links) {
  std::vector<Sql> selects;
  for (const OwnerLink& link : links) {
    if (!IsFixed(link) && !LakeRemembers(pass, link) && pass.lake.Size(link.table) > 0)
      selects.push_back(SelectOwners(link, pass.lake.Versions(link.table)));
  }
  Record(pass, selects);
}

NodeSets OwnersOfChangedLinks(const Pass& pass, const std::set<OwnerLink>& links, const Changes& changes) {
  NodeSets owners;
  std::vector<Sql> selects;
  for (const OwnerLink& link : links) {
    if (!changes.Touches(link.table)) continue;
    if (!IsFixed(link) && LakeRemembers(pass, link)) {
      Merge(owners, *link.owner, changes.Values(link.table, link.owner_id));
      continue;
    }
    std::vector<Id> rows, ids;
    const Sql arrived("SELECT {}, if({}, {}, 0) FROM {}",
                      {RowIdOf(link), link.where, link.owner_id, changes.Arrived(link.table)});
    pass.lake.store().ForEachRow(arrived, [&](const Row& row) {
      rows.push_back(row.Int(0));
      if (row.Int(1) != 0) ids.push_back(row.Int(1));
    });
    if (!IsFixed(link) && !ids.empty()) selects.push_back(SelectOwners(link, changes.Arrived(link.table)));
    Merge(owners, *link.owner, ToIds(std::move(ids)));
    if (IsFixed(link)) continue;
    Merge(owners, *link.owner,
          pass.graph.store.SelectIds(
              {"SELECT owner_id FROM {} WHERE link = {} AND row_id IN {}",
               {pass.graph.Table(LinkOwnerTable().name), NameOf(link), Sql::Set(ToIds(std::move(rows)))}}));
  }
  Record(pass, selects);
  return owners;
}

}  // namespace weft
