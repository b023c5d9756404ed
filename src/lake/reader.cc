#include "lake/reader.h"

#include "base/text.h"

namespace weft {
namespace {

// Sorting this few rows is quicker than asking whether they need it.
constexpr std::uint64_t kSmallTable = 50'000;

}  // namespace

RowFilter RowFilter::OnId(const Sql& id_condition) {
  RowFilter filter(id_condition);
  filter.on_key = true;
  return filter;
}

LakeReader::LakeReader(Database lake) : lake_(std::move(lake)) {
  // A view or a distributed table has no row count, and is taken to be large.
  const Sql catalog(
      "SELECT table, columns, ifNull(total_rows, 1000000000) FROM "
      "(SELECT table, groupArray(name) AS columns FROM system.columns WHERE database = {0} GROUP BY table) AS c "
      "JOIN (SELECT name, total_rows FROM system.tables WHERE database = {0}) AS t ON t.name = c.table",
      {Sql::Value(lake_.name)});
  store().ForEachRow(catalog, [&](const Row& row) {
    const std::vector<std::string> columns = row.block[1].Texts(row.index);
    tables_[row.Text(0)] = {static_cast<std::uint64_t>(row.Int(2)), {columns.begin(), columns.end()}};
  });
}

std::uint64_t LakeReader::Size(std::string_view table) const {
  const auto found = tables_.find(table);
  return found == tables_.end() ? 0 : found->second.rows;
}

Sql LakeReader::Versions(std::string_view table) const {
  const LakeTable& declared = GetLakeTable(table);
  if (Size(table) == 0) {
    Columns columns = declared.columns;
    columns.push_back({declared.version, "DateTime64(6)"});
    columns.push_back({declared.deleted, "Bool"});
    return {"(SELECT * FROM null('{}'))", {ReplaceAll(Structure(columns), "'", "''")}};
  }
  std::vector<Sql> columns = {"*"};
  for (const ColumnSpec& column : declared.columns) {
    if (tables_.find(table)->second.columns.contains(column.name)) continue;
    columns.push_back({"{} AS {}", {DefaultOf(column), Quoted(column.name)}});
  }
  if (columns.size() == 1) return lake_.Table(table);
  return {"(SELECT {} FROM {})", {Sql::Join(columns, ", "), lake_.Table(table)}};
}

// The winning version of each row that meets `keys`, a condition on the key. On a tie the live one wins.
Sql LakeReader::Newest(const LakeTable& table, const Sql& keys) const {
  return {"(SELECT * FROM {} WHERE {} ORDER BY {} DESC, {}, {} DESC LIMIT 1 BY {})",
          {Versions(table.name), keys, table.version, table.deleted, table.sort_key.front(), Join(table.key)}};
}

// Runs of 64 keys with more rows than keys. Counting bits needs far less memory than grouping by key.
Sql LakeReader::RepeatedKeyRanges(const LakeTable& table) const {
  return {
      "SELECT bitShiftRight({0}, 6) AS _range FROM {1} GROUP BY _range "
      "HAVING bitCount(groupBitOr(bitShiftLeft(toUInt64(1), bitAnd({0}, 63)))) != count()",
      {table.key.front(), Versions(table.name)}};
}

std::optional<bool> LakeReader::Surveyed(std::string_view table) {
  const std::lock_guard lock(mutex_);
  const auto known = repeats_.find(table);
  return known == repeats_.end() ? std::nullopt : std::optional(known->second);
}

bool LakeReader::Survey(std::string_view table) {
  if (Size(table) <= kSmallTable) return true;
  if (const std::optional<bool> known = Surveyed(table)) return *known;
  const bool repeats = store().SelectInt({"SELECT 1 FROM ({}) LIMIT 1", {RepeatedKeyRanges(GetLakeTable(table))}}) != 0;
  const std::lock_guard lock(mutex_);
  return repeats_[std::string(table)] = repeats;
}

// A version that arrives after the survey is inside the next pass's window, which puts it right.
Sql LakeReader::Live(std::string_view table) {
  const LakeTable& declared = GetLakeTable(table);
  const auto live = [&](const Sql& rows, const Sql& condition = "true") {
    return Sql("(SELECT * FROM {} WHERE NOT {} AND {})", {rows, declared.deleted, condition});
  };
  if (Size(table) == 0) return Versions(table);
  if (Size(table) <= kSmallTable) return live(Newest(declared, "true"));
  if (!Survey(table)) return live(Versions(table));
  const Sql repeated(
      "{0} IN (SELECT {0} FROM {1} WHERE bitShiftRight({0}, 6) IN ({2}) GROUP BY {0} HAVING count() > 1)",
      {declared.key.front(), Versions(table), RepeatedKeyRanges(declared)});
  return {"({} UNION ALL {})", {live(Versions(table), {"NOT ({})", {repeated}}), live(Newest(declared, repeated))}};
}

Sql LakeReader::Live(std::string_view table, const RowFilter& filter) {
  const Sql& condition = filter.condition;
  if (condition.empty()) return Live(table);
  if (Size(table) <= kSmallTable || Surveyed(table)) return {"(SELECT * FROM {} WHERE {})", {Live(table), condition}};
  const LakeTable& declared = GetLakeTable(table);
  // Some version meeting the condition makes a row a candidate; its newest version decides.
  const Sql candidates("{0} IN (SELECT {0} FROM {1} WHERE {2})", {declared.key.front(), Versions(table), condition});
  return {"(SELECT * FROM {} WHERE NOT {} AND ({}))",
          {Newest(declared, filter.on_key ? condition : candidates), declared.deleted, condition}};
}

const std::string& LakeReader::WatermarkOf(std::string_view table) const {
  const LakeTable& declared = GetLakeTable(table);
  const bool marked = Size(table) > 0 && tables_.find(table)->second.columns.contains(declared.watermark);
  return marked ? declared.watermark : declared.version;
}

Sql LakeReader::Arrived(std::string_view table, Window window) const {
  const std::string& mark = WatermarkOf(table);
  return {"(SELECT * FROM {} WHERE {} > {} AND {})",
          {Versions(table), mark, Sql::Time(window.since),
           window.until ? Sql("{} <= {}", {mark, Sql::Time(*window.until)}) : "true"}};
}

std::map<std::string, std::int64_t> LakeReader::CountArrivals(const std::set<std::string>& tables,
                                                              Window window) const {
  std::vector<Sql> probes;
  for (const std::string& table : tables) {
    if (Size(table) > 0) probes.push_back({"SELECT '{}', count() FROM {}", {table, Arrived(table, window)}});
  }
  std::map<std::string, std::int64_t> counts;
  if (probes.empty()) return counts;
  store().ForEachRow(Sql::Join(probes, " UNION ALL "), [&](const Row& row) {
    if (row.Int(1) > 0) counts[row.Text(0)] = row.Int(1);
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
