// Columns by name and ClickHouse type, and how the Native format lays a type out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct ColumnSpec {
  std::string name;
  std::string type;
  std::string fallback;  // The SQL of its DEFAULT, if any.
};

using Columns = std::vector<ColumnSpec>;

// "`a` Int64, `b` String" and "`a`, `b`".
std::string Structure(const Columns& columns);
std::string ColumnNames(const Columns& columns);

// The types that weft moves are Array(LowCardinality(Nullable(T))) with any of the three wrappers left out,
// where T is String, UUID (only to write or pass on) or held as an integer: Bool, dates and times are.
struct Layout {
  bool array = false;
  bool dictionary = false;
  bool nullable = false;
  bool is_signed = false;
  std::uint8_t width = 0;  // In bytes; 0 for String.
  std::string_view base;   // T, within the text given to LayoutOf.
};

// Throws on any other type.
Layout LayoutOf(std::string_view type);

}  // namespace weft
