#include "ontology/extraction.h"

#include <algorithm>

#include "base/text.h"

namespace weft {
namespace {

// `column IN (...)`, or nothing if all owners are selected.
Sql OwnerCondition(const Selection& selection, const NodeType& type, const std::string& column) {
  if (!selection.owners) return {};
  return Sql::In(column, IdsOf(*selection.owners, type));
}

// The same for a node's own rows. Naming their places lets the engine skip the rest unread.
RowFilter NodeCondition(const Selection& selection, const NodeType& type) {
  if (selection.owners || selection.within.empty()) return RowFilter::OnId(OwnerCondition(selection, type, "id"));
  return {"{} IN {}", {type.place, selection.within}};
}

Sql JoinPlaces(const NodeType& node, const Selection& selection) {
  return node.global() ? Sql() : Sql("JOIN {} AS _places ON _place = {}", {selection.places, node.place});
}

// Nothing if `uses` names none of the side's columns. Of several rows for one node, the newest is taken whole.
Sql JoinSide(LakeReader& lake, const NodeType& node, const Side& side, const RowFilter& filter,
             const std::string& uses) {
  const LakeTable& table = GetLakeTable(side.source);
  std::vector<Sql> columns;
  for (const ColumnSpec& column : table.columns) {
    const std::string name = side.name + "__" + column.name;
    if (uses.find(name) != std::string::npos) columns.push_back({"toNullable({}) AS {}", {column.name, name}});
  }
  if (columns.empty()) return {};
  const Sql& condition = filter.condition;
  const Sql matching = condition.empty() ? Sql()
                                         : Sql("{} IN (SELECT id FROM {} WHERE {})",
                                               {side.match, lake.Versions(node.source), condition});
  return {
      "LEFT JOIN (SELECT {0} AS _{1}_of, {2} FROM {3} WHERE {4} ORDER BY {5} DESC, {6} DESC LIMIT 1 BY {0}) "
      "AS _{1} ON _{1}_of = id",
      {side.match, side.name, Sql::Join(columns, ", "), lake.Live(side.source, matching), side.where, table.version,
       table.key.front()}};
}

Sql OtherEndExists(LakeReader& lake, const EdgeRule& rule, const Selection& selection) {
  const NodeType& other = rule.type->other();
  // With few owners and many possible ends, only the ends that they name are looked up.
  Sql named;
  if (selection.owners && !NamesSide(rule.other_id) && lake.Size(other.source) > lake.Size(rule.source()) / 100) {
    named = {
        "id IN (SELECT {} FROM {} WHERE {})",
        {rule.other_id, lake.Versions(rule.source()), OwnerCondition(selection, rule.type->owner(), rule.owner_id)}};
  }
  const Sql existing("{} AND {}", {FromNodeRows(lake, other, RowFilter::OnId(named), ""),
                                   other.global() ? "true" : Sql("{} IN {}", {other.place, selection.enabled})});
  if (!rule.same_place) return {"{} IN (SELECT id {})", {rule.other_id, existing}};
  return {"(assumeNotNull({}), _place) IN (SELECT id, {} {})", {rule.other_id, other.place, existing}};
}

Sql SelectSupports(LakeReader& lake, const EdgeRule& rule, const Selection& selection) {
  const EdgeType& type = *rule.type;
  const NodeType& owner = type.owner();
  Sql join = JoinPlaces(owner, selection);
  RowFilter owned = NodeCondition(selection, owner);
  if (!rule.link_table.empty()) {
    join = {"JOIN (SELECT id AS _owner, _place, _path {}) AS _owners ON _owner = {}",
            {FromNodeRows(lake, owner, owned, "", join), rule.owner_id}};
    owned = OwnerCondition(selection, owner, rule.owner_id);
  }
  const Sql ends("toInt64(assumeNotNull({})) AS _{}, toInt64(assumeNotNull({})) AS _{}",
                 {rule.owner_id, type.owner_column(), rule.other_id, type.other_column()});
  return {
      "SELECT _path, toLowCardinality('{}') AS _kind, toLowCardinality('{}') AS _source_kind, "
      "toLowCardinality('{}') AS _target_kind, _source_id, _target_id, _link, _at FROM "
      "(SELECT _path, {}, ifNull({}, '') AS _link, CAST({} AS Nullable(DateTime64(0, 'UTC'))) AS _at {} AND {}) "
      "WHERE {}",
      {type.kind, type.from->name, type.to->name, ends, rule.link_type, rule.at, FromRuleRows(lake, rule, owned, join),
       OtherEndExists(lake, rule, selection), type.from == type.to ? "_source_id != _target_id" : "true"}};
}

}  // namespace

Sql FromNodeRows(LakeReader& lake, const NodeType& node, const RowFilter& filter, const std::string& uses,
                 const Sql& join) {
  std::vector<Sql> joins = {join};
  for (const Side& side : node.sides) joins.push_back(JoinSide(lake, node, side, filter, uses));
  return {"FROM {} AS _rows {} WHERE ({})", {lake.Live(node.source, filter), Sql::Join(joins, " "), node.where}};
}

Sql FromRuleRows(LakeReader& lake, const EdgeRule& rule, const RowFilter& filter, const Sql& join) {
  if (!rule.link_table.empty()) {
    return {"FROM {} AS _rows {} WHERE ({})", {lake.Live(rule.link_table, filter), join, rule.where}};
  }
  const std::string uses = Join({rule.other_id, rule.where, rule.at, rule.link_type});
  return {"{} AND ({})", {FromNodeRows(lake, rule.type->owner(), filter, uses, join), rule.where}};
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
           FromNodeRows(lake, node, NodeCondition(selection, node), Join(node.values), JoinPlaces(node, selection))}};
}

Sql SelectEdges(LakeReader& lake, const Pipeline& pipeline, const Selection& selection) {
  std::vector<Sql> supports;
  bool several_per_edge = false;
  for (const EdgeRule* rule : pipeline.rules) {
    if (lake.Size(rule->source()) == 0) continue;
    supports.push_back(SelectSupports(lake, *rule, selection));
    // An own row has one value in a column, so rules that read the same column differ only in `where`.
    several_per_edge |= !rule->link_table.empty() || std::ranges::any_of(pipeline.rules, [&](const EdgeRule* other) {
      return other->type == rule->type && other->other_id != rule->other_id;
    });
  }
  if (supports.empty()) return {};
  return {
      "SELECT _path AS traversal_path, _kind AS relationship_kind, _source_id AS source_id, "
      "_target_id AS target_id, _source_kind AS source_kind, _target_kind AS target_kind, "
      "arrayFilter(_type -> _type != '', {}) AS link_types, {} AS created_at FROM ({}) {}",
      {several_per_edge ? "arraySort(groupUniqArray(_link))" : "[_link]", several_per_edge ? "min(_at)" : "_at",
       Sql::Join(supports, " UNION ALL "),
       several_per_edge ? "GROUP BY _path, _kind, _source_id, _target_id, _source_kind, _target_kind" : ""}};
}

std::set<std::string> SourcesOf(const Pipeline& pipeline) {
  std::set<std::string> tables;
  const auto add = [&](const NodeType& node, bool with_sides) {
    tables.insert(node.source);
    for (const Side& side : with_sides ? node.sides : std::vector<Side>()) tables.insert(side.source);
  };
  if (pipeline.node != nullptr) add(*pipeline.node, true);
  for (const EdgeType* edge : pipeline.edges) {
    add(*edge->from, false);
    add(*edge->to, false);
  }
  for (const EdgeRule* rule : pipeline.rules) {
    tables.insert(rule->source());
    add(rule->type->owner(), rule->link_table.empty());
  }
  tables.erase("");
  return tables;
}

std::string DefinitionOf(const Pipeline& pipeline) {
  std::vector<std::string> parts;
  const auto add = [&](const NodeType& node) {
    parts.push_back(Join({node.name, node.source, node.where, node.place}));
  };
  if (pipeline.node != nullptr) {
    add(*pipeline.node);
    parts.push_back(Structure(pipeline.node->table.columns) + Join(pipeline.node->values));
    for (const Side& side : pipeline.node->sides)
      parts.push_back(Join({side.name, side.source, side.match, side.where}));
  }
  for (const EdgeType* edge : pipeline.edges) {
    parts.push_back(edge->kind + edge->owner_column());
    add(*edge->from);
    add(*edge->to);
  }
  for (const EdgeRule* rule : pipeline.rules) {
    parts.push_back(Join({rule->type->kind, rule->link_table, rule->owner_id, rule->other_id, rule->where, rule->at,
                          rule->link_type, rule->same_place ? "same" : "", rule->describes_commit ? "describes" : ""}));
  }
  return Join(parts, "\n");
}

}  // namespace weft
