// How `import` and `pull` put rows in the lake: stage them, then replace what a scope holds.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "store/store.h"

namespace weft {

// One column of a row. Times and dates are Micros; UUIDs and fractions are text. An enum column also takes GitLab's
// name for the number. An absent value, like an absent column, becomes the column's default.
struct Cell {
  Cell(std::string_view name, std::integral auto number) : column(name), value(static_cast<std::int64_t>(number)) {}
  Cell(std::string_view name, std::string_view text) : column(name), value(text) {}
  Cell(std::string_view name, const char* text) : column(name), value(std::string_view(text)) {}
  Cell(std::string_view name, const std::string& text) : column(name), value(std::string_view(text)) {}
  template <class T>
  Cell(std::string_view name, const std::optional<T>& given) : column(name) {
    if (given) value = Cell(name, *given).value;
  }

  std::string_view column;
  std::variant<std::monostate, std::int64_t, std::string_view> value;
};

// Nothing in the lake changes until Replace, which creates a table when it first has rows: each one slows the embedded
// engine's start. Memory stays bounded however many rows are staged.
class LakeWriter {
 public:
  // SQL for columns that are known only once all rows are read. Each applies to the tables that have it.
  using Stamps = std::map<std::string, Sql>;

  explicit LakeWriter(Database lake);
  ~LakeWriter();

  void Add(std::string_view table, std::initializer_list<Cell> cells);
  [[nodiscard]] std::uint64_t Count(std::string_view table) const;
  // Frees most of the memory that staged rows take, for a writer that will wait beside many others.
  void Shrink();

  // Makes the rows staged for `table` the only live ones that meet `scope`, and forgets them. Of several with one
  // key, the first stays. Returns the number of versions written, which is 0 if the lake already had them.
  // Different tables can be replaced at the same time.
  std::uint64_t Replace(std::string_view table, const Sql& scope, const Stamps& stamps = {});

 private:
  class Staged;

  Database lake_;
  std::mutex mutex_;
  std::optional<std::vector<std::string>> present_;
  std::map<std::string, std::unique_ptr<Staged>, std::less<>> tables_;
};

}  // namespace weft
