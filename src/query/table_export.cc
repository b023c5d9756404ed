#include "query/table_export.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "base/text.h"
#include "ontology/graph_tables.h"
#include "query/nodes.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

struct Sheet {
  std::string name;
  Columns columns;
  Sql rows;  // For FROM. Has those columns, and `_secret`.
};

Sheet NodeSheet(const Database& graph, const NodeType& type) {
  Columns columns = type.table.columns;
  std::erase_if(columns, [](const ColumnSpec& column) { return column.name == "confidential"; });
  columns.insert(columns.begin(), {"reference", "String"});
  const Sql homes = type.card.place.empty()
                        ? Sql()
                        : Sql("LEFT JOIN {} AS _homes ON _place = {}", {HomesSql(graph), type.card.place});
  return {type.table.name,
          columns,
          {"(SELECT *, {} AS reference, ifNull({}, false) AS _secret FROM {} AS _nodes {})",
           {type.card.reference, IsConfidential(graph, type), LiveRows(graph, type.table), homes}}};
}

Sheet EdgeSheet(const Database& graph) {
  std::vector<Sql> secrets;
  for (const NodeType& type : Ontology::Builtin().nodes()) {
    if (type.card.confidential == "false") continue;
    secrets.push_back(
        {"SELECT '{}', id FROM {} WHERE {}", {type.name, LiveRows(graph, type.table), IsConfidential(graph, type)}});
  }
  return {EdgeTable().name,
          EdgeTable().columns,
          {"(SELECT *, (source_kind, source_id) IN ({0}) OR (target_kind, target_id) IN ({0}) AS _secret FROM {1})",
           {Sql::Join(secrets, " UNION ALL "), LiveRows(graph, EdgeTable())}}};
}

Sql Cell(const ColumnSpec& column, bool parquet) {
  const std::string name = "_rows." + Quoted(column.name);
  if (column.type == "UUID") return {"toString({})", {name}};
  const bool is_list = column.type.starts_with("Array");
  if (is_list && parquet) return name;
  if (!is_list && column.type.find("String") == std::string::npos) return name;
  const Sql text("toValidUTF8(toString({}))", {is_list ? Sql("arrayStringConcat({}, ' ')", {name}) : name});
  // A spreadsheet runs a cell that starts so as a formula, unless an apostrophe comes first.
  return parquet ? text : Sql(R"(if(match({0}, '^(\\s*[=+@-]|[\\t\\r])'), concat('''', {0}), {0}))", {text});
}

[[noreturn]] void CannotWrite(const fs::path& path, const std::string& cause) {
  throw Error({.what = "cannot write " + path.string(), .cause = cause, .fix = "give --out a new folder, with room"});
}

void Write(const Database& graph, const Sheet& sheet, const Sql& rows, const fs::path& path, bool parquet) {
  std::vector<Sql> cells;
  std::vector<std::string> names;
  for (const ColumnSpec& column : sheet.columns) {
    cells.push_back({"{} AS {}", {Cell(column, parquet), Quoted(column.name)}});
    names.push_back(column.name);
  }
  const Sql select("SELECT {}, toBool(_secret) AS confidential FROM {} AS _rows", {Sql::Join(cells, ", "), rows});
  std::ofstream out(path, std::ios::binary);
  const auto put = [&](std::string_view bytes) {
    if (!(out << bytes)) CannotWrite(path, std::strerror(errno));
  };
  if (parquet) {
    // Every reader knows Snappy.
    graph.store.Render({select.text() + " SETTINGS output_format_parquet_compression_method = 'snappy', "
                                        "output_format_parquet_row_group_size = 131072",
                        "", "Parquet"},
                       put);
  } else {
    put(Join(names, ",") + ",confidential\n");
    graph.store.ForEachRow(
        {"SELECT formatRow('CSV', *) FROM ({}) SETTINGS format_csv_null_representation = ''", {select}},
        [&](const Row& row) { put(row.View(0)); });
  }
  if (!out.flush()) CannotWrite(path, std::strerror(errno));
}

}  // namespace

Tally ExportTables(const Database& graph, const TableExport& options) {
  std::error_code failure;
  fs::create_directories(options.folder, failure);
  if (failure) CannotWrite(options.folder, failure.message());
  if (!fs::is_empty(options.folder)) CannotWrite(options.folder, "it is not empty");
  std::vector<Sheet> sheets = {EdgeSheet(graph),
                               {PersonTable().name,
                                PersonTable().columns,
                                {"(SELECT *, false AS _secret FROM {})", {LiveRows(graph, PersonTable())}}}};
  for (const NodeType& type : Ontology::Builtin().nodes()) sheets.push_back(NodeSheet(graph, type));
  Tally written;
  for (const Sheet& sheet : sheets) {
    const Sql rows = options.with_confidential ? sheet.rows : Sql("(SELECT * FROM {} WHERE NOT _secret)", {sheet.rows});
    const std::int64_t count = graph.store.SelectInt({"SELECT count() FROM {}", {rows}});
    if (count == 0) continue;
    written.emplace_back(sheet.name + (options.parquet ? ".parquet" : ".csv"), count);
    Write(graph, sheet, rows, fs::path(options.folder) / written.back().first, options.parquet);
  }
  return written;
}

}  // namespace weft
