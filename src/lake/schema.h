// The lake's tables, as the files in lake/ declare them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/versioned_table.h"

namespace weft {

// The names that GitLab gives to the numbers in a column.
using EnumNames = std::map<std::int64_t, std::string>;

struct LakeTable : VersionedTable {
  std::vector<std::string> key;  // PostgreSQL's, which identifies a row across paths.
  std::string computed_id;       // For a table with no `id`, the SQL that makes one of its key.
  std::string watermark;         // When a version reached the lake.
  std::map<std::string, EnumNames, std::less<>> enums;

  // The column that all versions of a row agree on. Rows whose key has several columns can share it.
  [[nodiscard]] std::string id_column() const { return computed_id.empty() ? key.front() : "id"; }
  // Beside an id, the rest of a key only names a partition.
  [[nodiscard]] std::vector<std::string> identity() const {
    return key.front() == "id" ? std::vector{key.front()} : key;
  }
  // Null if there is none.
  [[nodiscard]] const ColumnSpec* FindColumn(std::string_view column) const;
  [[nodiscard]] std::optional<std::int64_t> EnumValue(std::string_view column, std::string_view text) const;
};

std::vector<std::string> LakeTableNames();

// Reads the table's file on first use. Thread-safe. Throws on an unknown name.
const LakeTable& GetLakeTable(std::string_view name);

// The value of a column in a row that does not give one.
Sql DefaultOf(const ColumnSpec& column);

}  // namespace weft
