#include "ontology/extraction.h"

#include <algorithm>

#include "base/text.h"

namespace weft {
namespace {

using Rules = std::vector<const EdgeRule*>;

// `column IN (...)`, or nothing if all owners are selected.
Sql OwnerCondition(const Selection& selection, const NodeType& type, const std::string& column) {
  if (!selection.owners) return {};
  return Sql::In(column, IdsOf(*selection.owners, type));
}

Sql IsIn(const NodeType& type, const Sql& places) {
  return type.global() ? "true" : Sql("{} IN (SELECT _place FROM {})", {type.place, places});
}

Sql IsSelected(const NodeType& type, const Selection& selection) {
  return Sql::All({selection.filing.In(type.source), IsIn(type, selection.places)});
}

// The same for a node's own rows. Naming their places lets the engine skip the rest unread.
RowFilter NodeCondition(const Selection& selection, const NodeType& type) {
  if (selection.owners || selection.everything) return RowFilter::OnId(OwnerCondition(selection, type, "id"));
  return IsSelected(type, selection);
}

Sql JoinPlaces(const NodeType& node, const Sql& places) {
  return node.global() ? Sql() : Sql("JOIN {} AS _places ON _place = {}", {places, node.place});
}

// `FROM ... WHERE ...` over the selected owners' rows of a rule, each with its owner's `_place` and `_path`.
Sql FromPlacedRows(LakeReader& lake, const EdgeRule& rule, const Selection& selection) {
  const NodeType& owner = rule.type->owner();
  const Sql places = JoinPlaces(owner, selection.places);
  if (rule.link_table.empty()) return FromRuleRows(lake, rule, NodeCondition(selection, owner), places);
  const Sql owners("JOIN (SELECT id AS _owner, _place, _path {}) AS _owners ON _owner = {}",
                   {FromNodeRows(lake, owner, NodeCondition(selection, owner), "", places), rule.owner_id});
  return FromRuleRows(lake, rule, OwnerCondition(selection, owner, rule.owner_id), owners);
}

// For rules that read the same rows: at least those of the selected owners. Old versions only add to what they name.
Sql FromCandidateRows(LakeReader& lake, const Rules& rules, const Selection& selection) {
  const EdgeRule& first = *rules.front();
  const NodeType& owner = first.type->owner();
  const Sql owned = selection.owners ? OwnerCondition(selection, owner, first.owner_id) : "true";
  const Sql placed("({}) AND {}", {owner.where, IsSelected(owner, selection)});
  if (NamesSide(ExpressionsOf(first))) return FromPlacedRows(lake, first, selection);
  if (first.link_table.empty()) return {"FROM {} WHERE {} AND {}", {lake.Versions(owner.source), owned, placed}};
  return {"FROM {} WHERE {}",
          {lake.Versions(first.link_table),
           selection.owners
               ? owned
               : Sql("{} IN (SELECT id FROM {} WHERE {})", {first.owner_id, lake.Versions(owner.source), placed})}};
}

Sql OtherId(const EdgeRule& rule) { return {"toInt64(ifNull({}, 0))", {rule.other_id}}; }

// With few owners and many possible ends, only the ends that they name are looked up.
Sql NamedIds(LakeReader& lake, const EdgeRule& rule, const Selection& selection) {
  if ((!selection.owners && selection.everything) || lake.Size(rule.type->other().source) <= kSmallTable) return {};
  return {"id IN (SELECT {} {})", {OtherId(rule), FromCandidateRows(lake, {&rule}, selection)}};
}

// One scan for rules that read the same rows. Gives (a rule's position, an id), where 0 stands for all that exist.
Sql SelectNamed(LakeReader& lake, const Pipeline& pipeline, const Rules& rules, const Selection& selection) {
  std::vector<Sql> lists, positions;
  for (const EdgeRule* rule : rules) {
    const NodeType& other = rule->type->other();
    Sql missing = OtherId(*rule);
    if (lake.Size(other.source) > 0) {
      missing = {"if({0} IN (SELECT id {1}), 0, {0})",
                 {missing, FromExisting(lake, other, NamedIds(lake, *rule, selection), selection.everywhere)}};
    }
    lists.push_back({"groupUniqArrayIf({}, {} != 0 AND ifNull({}, 0))", {missing, OtherId(*rule), rule->where}});
    positions.emplace_back(std::ranges::find(pipeline.rules, rule) - pipeline.rules.begin());
  }
  return {"SELECT _rule, arrayJoin(_ids) FROM (SELECT [{}] AS _lists {}) ARRAY JOIN _lists AS _ids, [{}] AS _rule",
          {Sql::Join(lists, ", "), FromCandidateRows(lake, rules, selection), Sql::Join(positions, ", ")}};
}

Sql OtherEndCounts(LakeReader& lake, const EdgeRule& rule, const Selection& selection, const NamedEnds& ends) {
  const NodeType& other = rule.type->other();
  if (!rule.reads_other_end()) {
    return {"{0} != 0 AND NOT {1}", {OtherId(rule), Sql::In(OtherId(rule), IdsOf(ends.missing, other))}};
  }
  const Sql shared = rule.same == Sharing::kTopLevel ? RootOfPath("_path")
                     : rule.same == Sharing::kPlace  ? "_place"
                                                     : "0";
  return {"({0}, {1}) IN (SELECT id, {1} {2})",
          {OtherId(rule), shared,
           FromNodeRows(lake, other, RowFilter::OnId(NamedIds(lake, rule, selection)), "",
                        JoinPlaces(other, selection.everywhere))}};
}

Sql SelectSupports(LakeReader& lake, const EdgeRule& rule, const Selection& selection, const NamedEnds& ends) {
  const EdgeType& type = *rule.type;
  const Sql ids("toInt64(assumeNotNull({})) AS _{}, {} AS _{}",
                {rule.owner_id, type.owner_column(), OtherId(rule), type.other_column()});
  return {
      "SELECT _path, toLowCardinality('{}') AS _kind, toLowCardinality('{}') AS _source_kind, "
      "toLowCardinality('{}') AS _target_kind, _source_id, _target_id, _link, _at FROM "
      "(SELECT _path, {}, ifNull({}, '') AS _link, CAST({} AS Nullable(DateTime64(0, 'UTC'))) AS _at {} AND {}) "
      "WHERE {}",
      {type.kind, type.from->name, type.to->name, ids, rule.link_type, rule.at, FromPlacedRows(lake, rule, selection),
       OtherEndCounts(lake, rule, selection, ends), type.from == type.to ? "_source_id != _target_id" : "true"}};
}

}  // namespace

// The dictionary makes the engine read each path once a block.
Sql RootOfPath(const Sql& path) {
  return {"toInt64OrZero(substringIndex(substringIndex(toLowCardinality({}) || '/', '/', 2), '/', -1))", {path}};
}

Sql FromExisting(LakeReader& lake, const NodeType& type, const Sql& id_condition, const Sql& everywhere) {
  return {"{} AND {}", {FromNodeRows(lake, type, RowFilter::OnId(id_condition), ""), IsIn(type, everywhere)}};
}

Sql SelectNodes(LakeReader& lake, const NodeType& node, const Selection& selection) {
  // Named in two steps, since an alias would hide the lake's column of the same name.
  std::vector<Sql> values, names;
  for (std::size_t i = 0; i < node.values.size(); ++i) {
    values.push_back({"{} AS _value{}", {node.values[i], i}});
    names.push_back({"_value{} AS {}", {i, Quoted(node.table.columns[i].name)}});
  }
  return {"SELECT {} FROM (SELECT {} {})",
          {Sql::Join(names, ", "), Sql::Join(values, ", "),
           FromNodeRows(lake, node, NodeCondition(selection, node), Join(node.values),
                        JoinPlaces(node, selection.places))}};
}

NamedEnds FindNamedEnds(LakeReader& lake, const Pipeline& pipeline, const Selection& selection) {
  std::map<std::string, Rules> by_rows;
  for (const EdgeRule* rule : pipeline.rules) {
    const NodeType& owner = rule->type->owner();
    if (lake.Size(rule->source()) == 0 || (selection.owners && !selection.owners->contains(&owner))) continue;
    const std::string expressions = ExpressionsOf(*rule);
    by_rows[Join({rule->link_table, owner.name, rule->owner_id, NamesSide(expressions) ? expressions : ""})].push_back(
        rule);
  }
  NamedEnds ends;
  std::vector<Sql> selects;
  for (const auto& [rows, rules] : by_rows) selects.push_back(SelectNamed(lake, pipeline, rules, selection));
  if (selects.empty()) return ends;
  lake.store().ForEachRow(Sql::Join(selects, " UNION ALL "), [&](const Row& row) {
    const EdgeRule* rule = pipeline.rules.at(row.Int(0));
    if (row.Int(1) == 0) {
      ends.fruitful.insert(rule);
    } else {
      ends.missing[&rule->type->other()].push_back(row.Int(1));
    }
  });
  ends.missing = Sorted(std::move(ends.missing));
  return ends;
}

Sql SelectEdges(LakeReader& lake, const Pipeline& pipeline, const Selection& selection, const NamedEnds& ends) {
  std::vector<Sql> supports;
  bool several_per_edge = false;
  for (const EdgeRule* rule : pipeline.rules) {
    if (!ends.fruitful.contains(rule)) continue;
    supports.push_back(SelectSupports(lake, *rule, selection, ends));
    several_per_edge |= !rule->link_table.empty() || std::ranges::any_of(ends.fruitful, [&](const EdgeRule* other) {
      return other != rule && other->type == rule->type;
    });
  }
  if (supports.empty()) return {};
  // Spreading a constant Array(LowCardinality) over a block takes the engine longer than all the rest.
  return {
      "SELECT _path AS traversal_path, _kind AS relationship_kind, _source_id AS source_id, "
      "_target_id AS target_id, _source_kind AS source_kind, _target_kind AS target_kind, "
      "arrayFilter(_type -> _type != '', {}) AS link_types, {} AS created_at FROM ({}) {}",
      {several_per_edge ? "arraySort(groupUniqArray(_link))" : "[materialize(_link)]",
       several_per_edge ? "min(_at)" : "_at", Sql::Join(supports, " UNION ALL "),
       several_per_edge ? "GROUP BY _path, _kind, _source_id, _target_id, _source_kind, _target_kind" : ""}};
}

Sql SelectWaitingOwners(LakeReader& lake, const Pipeline& pipeline, const Selection& selection, const NamedEnds& ends) {
  std::vector<Sql> selects;
  for (const EdgeRule* rule : pipeline.rules) {
    const NodeType& other = rule->type->other();
    if (!ends.missing.contains(&other) || lake.Size(rule->source()) == 0) continue;
    selects.push_back({"SELECT DISTINCT '{}' AS _kind, {} AS _id, _path {} AND {}",
                       {other.name, OtherId(*rule), FromPlacedRows(lake, *rule, selection),
                        Sql::In(OtherId(*rule), ends.missing.at(&other))}});
  }
  return Sql::Join(selects, " UNION ALL ");
}

}  // namespace weft
