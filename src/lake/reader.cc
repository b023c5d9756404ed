#include "lake/reader.h"

#include <algorithm>

#include "base/text.h"

namespace weft {
namespace {

Columns ColumnsOf(const LakeTable& table) {
  Columns columns = table.columns;
  columns.push_back({table.version, "DateTime64(6)"});
  columns.push_back({table.deleted, "Bool"});
  return columns;
}

}  // namespace

RowFilter RowFilter::OnId(const Sql& id_condition) {
  RowFilter filter(id_condition);
  filter.on_key = true;
  return filter;
}

LakeReader::LakeReader(Database lake) : lake_(std::move(lake)) {
  // A view or a distributed table has no row count, and is taken to be large.
  const Sql catalog(
      "SELECT table, columns, ifNull(total_rows, 1000000000), splitByString(', ', sorting_key) FROM "
      "(SELECT table, groupArray(name) AS columns FROM system.columns WHERE database = {0} GROUP BY table) AS c "
      "JOIN (SELECT name, total_rows, sorting_key FROM system.tables WHERE database = {0}) AS t ON t.name = c.table",
      {Sql::Value(lake_.name)});
  store().ForEachRow(catalog, [&](const Row& row) {
    const std::vector<std::string> columns = row.block[1].Texts(row.index), key = row.block[3].Texts(row.index);
    Found& found = tables_[row.Text(0)];
    found.rows = row.Int(2);
    found.columns = {columns.begin(), columns.end()};
    found.sort_key = {key.begin(), key.end()};
  });
}

std::vector<std::string> LakeReader::AbsentColumns(std::string_view table) const {
  std::vector<std::string> absent;
  const auto found = tables_.find(table);
  for (const ColumnSpec& column : found == tables_.end() ? Columns() : ColumnsOf(GetLakeTable(table))) {
    if (!found->second.columns.contains(column.name)) absent.push_back(column.name);
  }
  return absent;
}

bool LakeReader::Unreadable(std::string_view table) const {
  const auto found = tables_.find(table);
  if (found == tables_.end()) return false;
  const LakeTable& declared = GetLakeTable(table);
  const auto lacks = [&](const std::string& column) { return !found->second.columns.contains(column); };
  return lacks(declared.version) || std::ranges::any_of(declared.identity(), lacks);
}

bool LakeReader::KeepsFormerValues(std::string_view table, std::string_view column) const {
  const auto found = tables_.find(table);
  return found != tables_.end() && found->second.sort_key.contains(column);
}

std::uint64_t LakeReader::Size(std::string_view table) const {
  const auto found = tables_.find(table);
  return found == tables_.end() || found->second.rows == 0 || Unreadable(table) ? 0 : found->second.rows;
}

Sql LakeReader::Versions(std::string_view table) const {
  const LakeTable& declared = GetLakeTable(table);
  Columns columns = ColumnsOf(declared);
  if (Size(table) == 0) {
    if (!declared.computed_id.empty()) columns.push_back({"id", "Int64"});
    return {"(SELECT * FROM null('{}'))", {ReplaceAll(Structure(columns), "'", "''")}};
  }
  const auto& present = tables_.find(table)->second.columns;
  std::vector<Sql> added;
  for (const ColumnSpec& column : columns) {
    if (!present.contains(column.name)) added.push_back({"{} AS {}", {DefaultOf(column), Quoted(column.name)}});
  }
  if (!declared.computed_id.empty()) added.emplace_back(declared.computed_id + " AS id");
  if (added.empty()) return lake_.Table(table);
  return {"(SELECT *{}, {} FROM {})",
          {declared.computed_id.empty() ? "" : " EXCEPT (id)", Sql::Join(added, ", "), lake_.Table(table)}};
}

// The winning version of each row that meets `keys`, a condition on the key. On a tie the live one wins.
Sql LakeReader::Newest(const LakeTable& table, const Sql& keys) const {
  return {"(SELECT * FROM {} WHERE {} ORDER BY {} DESC, {}, {} DESC LIMIT 1 BY {})",
          {Versions(table.name), keys, table.version, table.deleted, table.sort_key.front(), Join(table.key)}};
}

// A condition for the rows whose id has several versions; empty if none has.
Sql LakeReader::FindRepeats(const LakeTable& table) const {
  // First the runs of 64 ids with more rows than ids. Counting bits needs far less memory than grouping by id.
  const Ids runs =
      store().SelectIds({"SELECT bitShiftRight({0}, 6) AS _run FROM {1} GROUP BY _run "
                         "HAVING bitCount(groupBitOr(bitShiftLeft(toUInt64(1), bitAnd({0}, 63)))) != count()",
                         {table.id_column(), Versions(table.name)}});
  if (runs.empty()) return {};
  const Sql in_runs = Sql::In({"bitShiftRight({}, 6)", {table.id_column()}}, runs);
  return Sql::In(table.id_column(), store().SelectIds({"SELECT {0} FROM {1} WHERE {2} GROUP BY {0} HAVING count() > 1",
                                                       {table.id_column(), Versions(table.name), in_runs}}));
}

std::optional<Sql> LakeReader::Surveyed(std::string_view table) {
  const std::lock_guard lock(mutex_);
  const auto known = repeats_.find(table);
  return known == repeats_.end() ? std::nullopt : std::optional(known->second);
}

void LakeReader::Survey(std::string_view table) {
  if (Size(table) <= kSmallTable) return;
  const std::lock_guard one_at_a_time(tables_.find(table)->second.surveying);
  if (Surveyed(table)) return;
  const Sql repeats = FindRepeats(GetLakeTable(table));
  const std::lock_guard lock(mutex_);
  repeats_.emplace(table, repeats);
}

// A version that arrives after the survey is inside the next pass's window, which puts it right.
Sql LakeReader::Live(std::string_view table) {
  const LakeTable& declared = GetLakeTable(table);
  const auto live = [&](const Sql& rows, const Sql& condition = "true") {
    return Sql("(SELECT * FROM {} WHERE NOT {} AND {})", {rows, declared.deleted, condition});
  };
  if (Size(table) == 0) return Versions(table);
  if (Size(table) <= kSmallTable) return live(Newest(declared, "true"));
  Survey(table);
  const Sql repeated = Surveyed(table).value_or(Sql());
  if (repeated.empty()) return live(Versions(table));
  return {"({} UNION ALL {})", {live(Versions(table), {"NOT ({})", {repeated}}), live(Newest(declared, repeated))}};
}

Sql LakeReader::Live(std::string_view table, const RowFilter& filter) {
  const Sql& condition = filter.condition;
  if (condition.empty()) return Live(table);
  if (Size(table) <= kSmallTable || Surveyed(table)) return {"(SELECT * FROM {} WHERE {})", {Live(table), condition}};
  const LakeTable& declared = GetLakeTable(table);
  // Some version meeting the condition makes a row a candidate; its newest version decides.
  const Sql candidates("{0} IN (SELECT {0} FROM {1} WHERE {2})", {declared.id_column(), Versions(table), condition});
  return {
      "(SELECT * FROM {} WHERE NOT {} AND ({}))",
      {Newest(declared, filter.on_key ? condition : candidates), declared.deleted, filter.on_key ? "true" : condition}};
}

const std::string& LakeReader::WatermarkOf(std::string_view table) const {
  const LakeTable& declared = GetLakeTable(table);
  const bool marked = Size(table) > 0 && tables_.find(table)->second.columns.contains(declared.watermark);
  return marked ? declared.watermark : declared.version;
}

Sql LakeReader::Arrived(std::string_view table, const Window& window) const {
  const std::string& mark = WatermarkOf(table);
  std::vector<Sql> conditions = {{"{} > {}", {mark, Sql::Time(window.since)}}}, spans;
  if (window.until) conditions.push_back({"{} <= {}", {mark, Sql::Time(*window.until)}});
  for (const auto& [first, last] : window.spans)
    spans.push_back({"{} BETWEEN {} AND {}", {mark, Sql::Time(first), Sql::Time(last)}});
  if (!spans.empty()) conditions.push_back(Sql::Any(spans));
  return {"(SELECT * FROM {} WHERE {})", {Versions(table), Sql::All(conditions)}};
}

Arrivals LakeReader::CountArrivals(const std::set<std::string>& tables, const Window& window) const {
  std::vector<Sql> probes;
  for (const std::string& table : tables) {
    if (Size(table) > 0) probes.push_back({"SELECT '{}', count() FROM {}", {table, Arrived(table, window)}});
  }
  Arrivals counts;
  if (probes.empty()) return counts;
  store().ForEachRow(Sql::Join(probes, " UNION ALL "), [&](const Row& row) {
    if (row.Int(1) > 0) counts[row.Text(0)] = {window, row.Int(1)};
  });
  return counts;
}

std::vector<Micros> LakeReader::CutArrivals(const std::set<std::string>& tables, Micros since,
                                            std::int64_t rows) const {
  std::vector<Sql> marks;
  for (const std::string& table : tables) {
    marks.push_back(
        {"SELECT toUnixTimestamp64Micro({}) AS mark FROM {}", {WatermarkOf(table), Arrived(table, {since})}});
  }
  return store().SelectIds(
      {"SELECT mark FROM (SELECT mark, row_number() OVER (ORDER BY mark) AS n FROM ({})) WHERE n % {} = 0",
       {Sql::Join(marks, " UNION ALL "), rows}});
}

}  // namespace weft
