#include "ontology/rows.h"

#include "base/text.h"

namespace weft {
namespace {

// The side's columns that `uses` names. They are nullable, so that a row with no match reads as NULL.
std::vector<Sql> UsedColumns(const Side& side, const std::string& uses) {
  std::vector<Sql> columns;
  for (const ColumnSpec& column : GetLakeTable(side.source).columns) {
    const std::string name = side.name + "__" + column.name;
    if (uses.find(name) != std::string::npos) columns.push_back({"toNullable({}) AS {}", {Quoted(column.name), name}});
  }
  return columns;
}

// Of several rows for one node, the newest is taken whole.
Sql JoinSide(LakeReader& lake, const NodeType& node, const Side& side, const RowFilter& filter,
             const std::string& uses) {
  const std::vector<Sql> columns = UsedColumns(side, uses);
  if (columns.empty()) return {};
  const LakeTable& table = GetLakeTable(side.source);
  const auto& [column, value] = side.matches.front();
  RowFilter matching;
  if (!filter.condition.empty()) {
    matching = {"{} IN (SELECT {} FROM {} WHERE {})", {column, value, lake.Versions(node.source), filter.condition}};
    matching.on_key = side.by_id();
  }
  return {
      "LEFT JOIN (SELECT {0} AS _{1}_of, {2} FROM {3} WHERE {4} ORDER BY {5} DESC, {6} DESC LIMIT 1 BY {0}) "
      "AS _{1} ON _{1}_of = {7}",
      {column, side.name, Sql::Join(columns, ", "), lake.Live(side.source, matching), side.where, table.version,
       table.id_column(), value}};
}

// `rows` is for FROM. Only the side's rows that they name are read.
Sql WithJoin(LakeReader& lake, const Sql& rows, const Side& side, const std::string& uses) {
  std::vector<Sql> columns = UsedColumns(side, uses), equalities;
  for (const auto& [column, value] : side.matches) {
    columns.push_back({"{0} AS _{1}_by_{0}", {column, side.name}});
    equalities.push_back({"_{}_by_{} = ({})", {side.name, column, value}});
  }
  RowFilter named("{} IN (SELECT {} FROM {})", {side.matches.front().column, side.matches.front().value, rows});
  named.on_key = side.by_id();
  return {"(SELECT * FROM {} AS _before JOIN (SELECT {} FROM {} WHERE {}) AS _{} ON {})",
          {rows, Sql::Join(columns, ", "), lake.Live(side.source, named), side.where, side.name,
           Sql::Join(equalities, " AND ")}};
}

}  // namespace

std::string ExpressionsOf(const EdgeRule& rule) {
  std::vector<std::string> parts = {rule.owner_id, rule.other_id, rule.where, rule.at, rule.link_type};
  for (const Side& join : rule.joins) {
    for (const Side::Match& match : join.matches) parts.push_back(match.value);
  }
  return Join(parts);
}

Sql FromNodeRows(LakeReader& lake, const NodeType& node, const RowFilter& filter, const std::string& uses,
                 const Sql& join) {
  std::vector<Sql> joins = {join};
  for (const Side& side : node.sides) joins.push_back(JoinSide(lake, node, side, filter, uses));
  return {"FROM {} AS _rows {} WHERE ({})", {lake.Live(node.source, filter), Sql::Join(joins, " "), node.where}};
}

Sql FromRuleRows(LakeReader& lake, const EdgeRule& rule, const RowFilter& filter, const Sql& join) {
  if (rule.link_table.empty()) {
    return {"{} AND ({})", {FromNodeRows(lake, rule.type->owner(), filter, ExpressionsOf(rule), join), rule.where}};
  }
  Sql rows = lake.Live(rule.link_table, filter);
  for (const Side& side : rule.joins) rows = WithJoin(lake, rows, side, ExpressionsOf(rule));
  return {"FROM {} AS _rows {} WHERE ({})", {rows, join, rule.where}};
}

}  // namespace weft
