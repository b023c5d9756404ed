#include "lake/schema.h"

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "base/data_file.h"
#include "base/text.h"

namespace weft {
namespace {

constexpr std::string_view kFolder = "lake/";

std::string_view TableNameOf(const EmbeddedFile& file) {
  return file.path.starts_with(kFolder) ? LastSegment(file.path.substr(0, file.path.rfind('.'))) : "";
}

// "Type" or "Type = default".
ColumnSpec ReadColumn(const std::string& name, std::string_view text) {
  const std::size_t equals = text.find(" = ");
  return {name, ReplaceAll(text.substr(0, equals), "Time", "DateTime64(6, 'UTC')"),
          std::string(equals == std::string_view::npos ? "" : text.substr(equals + 3))};
}

LakeTable ReadTable(const EmbeddedFile& file) {
  const DataNode root(file);
  root.AllowOnly({"key", "id", "sort_key", "version", "deleted", "columns", "enums"});
  LakeTable table;
  table.name = TableNameOf(file);
  table.key = root["key"].Texts();
  table.computed_id = root["id"].TextOr("");
  table.sort_key = root["sort_key"].Texts();
  table.version = root["version"].TextOr("_siphon_replicated_at");
  table.deleted = root["deleted"].TextOr("_siphon_deleted");
  table.watermark = root["version"].TextOr("_siphon_watermark");
  if (table.watermark != table.version) {
    table.extra = table.watermark + " DateTime64(6, 'UTC') DEFAULT " + table.version + ", ";
  }
  table.extra += "INDEX by_watermark " + table.watermark + " TYPE minmax GRANULARITY 1";
  for (const auto& [name, type] : root["columns"].Entries()) table.columns.push_back(ReadColumn(name, type.Text()));
  for (const auto& [column, names] : root["enums"].Entries()) {
    for (const auto& [number, name] : names.Entries()) table.enums[column][std::stoll(number)] = name.Text();
  }
  for (const char* list : {"key", "sort_key"}) {
    for (const DataNode& column : root[list].Items()) {
      if (table.FindColumn(column.Text()) == nullptr) column.Reject("no column is named " + column.Text());
    }
  }
  return table;
}

}  // namespace

const ColumnSpec* LakeTable::FindColumn(std::string_view column) const {
  const auto found = std::ranges::find(columns, column, &ColumnSpec::name);
  return found == columns.end() ? nullptr : &*found;
}

std::optional<std::int64_t> LakeTable::EnumValue(std::string_view column, std::string_view text) const {
  const auto names = enums.find(column);
  if (names == enums.end()) return std::nullopt;
  const auto found = std::ranges::find(names->second, text, &EnumNames::value_type::second);
  return found == names->second.end() ? std::nullopt : std::optional(found->first);
}

std::vector<std::string> LakeTableNames() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : EmbeddedFiles()) {
    if (!TableNameOf(file).empty()) names.emplace_back(TableNameOf(file));
  }
  return names;
}

const LakeTable& GetLakeTable(std::string_view name) {
  static std::mutex mutex;
  static std::map<std::string_view, LakeTable> tables;
  const std::lock_guard lock(mutex);
  if (const auto found = tables.find(name); found != tables.end()) return found->second;
  const auto file = std::ranges::find(EmbeddedFiles(), name, TableNameOf);
  if (name.empty() || file == EmbeddedFiles().end()) throw std::logic_error("no lake table " + std::string(name));
  return tables[TableNameOf(*file)] = ReadTable(*file);
}

Sql DefaultOf(const ColumnSpec& column) {
  if (!column.fallback.empty()) return {"CAST({} AS {})", {column.fallback, column.type}};
  return {"defaultValueOfTypeName('{}')", {ReplaceAll(column.type, "'", "''")}};
}

}  // namespace weft
