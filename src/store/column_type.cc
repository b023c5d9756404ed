#include "store/column_type.h"

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "store/sql.h"

namespace weft {
namespace {

struct BaseType {
  std::string_view name;
  std::uint8_t width;
  bool is_signed;
};

constexpr auto kBaseTypes = std::to_array<BaseType>({
    {"String", 0, false},
    {"Bool", 1, false},
    {"Int8", 1, true},
    {"Int16", 2, true},
    {"Int32", 4, true},
    {"Int64", 8, true},
    {"UInt8", 1, false},
    {"UInt16", 2, false},
    {"UInt32", 4, false},
    {"UInt64", 8, false},
    {"UUID", 16, false},
    {"Date32", 4, true},
    {"DateTime", 4, false},
    {"DateTime64", 8, true},
});

bool Unwrap(std::string_view& type, std::string_view opening) {
  if (!type.starts_with(opening) || !type.ends_with(')')) return false;
  type = type.substr(opening.size(), type.size() - opening.size() - 1);
  return true;
}

}  // namespace

std::string Structure(const Columns& columns) {
  std::vector<std::string> parts;
  for (const ColumnSpec& column : columns) parts.push_back(Quoted(column.name) + " " + column.type);
  return Join(parts);
}

std::string ColumnNames(const Columns& columns) {
  std::vector<std::string> names;
  for (const ColumnSpec& column : columns) names.push_back(Quoted(column.name));
  return Join(names);
}

Layout LayoutOf(std::string_view type) {
  Layout layout{.base = type};
  layout.array = Unwrap(layout.base, "Array(");
  layout.dictionary = Unwrap(layout.base, "LowCardinality(");
  layout.nullable = Unwrap(layout.base, "Nullable(");
  for (const BaseType& known : kBaseTypes) {
    if (known.name != layout.base.substr(0, layout.base.find('('))) continue;
    layout.width = known.width;
    layout.is_signed = known.is_signed;
    return layout;
  }
  throw Error({.what = "cannot read ClickHouse's answer",
               .cause = "it has a column of the type " + std::string(type.substr(0, 80)),
               .fix = "check that the address is ClickHouse's HTTP port, and that the lake has Siphon's column types"});
}

}  // namespace weft
