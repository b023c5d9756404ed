// Builds blocks in ClickHouse's Native format, a column at a time.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/bytes.h"
#include "store/column_type.h"

namespace weft {

class ColumnWriter {
 public:
  explicit ColumnWriter(std::string_view type) : layout_(LayoutOf(type)) { layout_.base = {}; }

  // Dates are days, and times are ticks of the type's precision.
  void Add(std::int64_t value) {
    Present();
    if (layout_.width == sizeof value) return values_.AppendRaw(value);
    values_.Append({reinterpret_cast<const char*>(&value), layout_.width});
  }
  void Add(std::string_view text);
  // Its 16 bytes in the order of its text. ClickHouse holds two little-endian halves.
  void AddUuid(const char* bytes) {
    Present();
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), bytes, sizeof halves);
    for (const std::uint64_t half : halves) values_.AppendRaw(__builtin_bswap64(half));
  }
  void AddNull();
  // For a Nullable column, where 0 stands for unknown.
  void AddTime(std::int64_t ticks) { ticks == 0 ? AddNull() : Add(ticks); }

  // A LowCardinality(String) column holds codes into a list of at most 256 words.
  void SetWords(std::vector<std::string> words) { words_ = std::move(words); }
  void AddCode(std::uint8_t code) {
    ++count_;
    values_.AppendRaw(code);
  }

  // Or else it holds runs of one text, at most 65,536 a block.
  void AddRun(std::string_view text, std::size_t rows);

  // In an Array column, makes a row of what was added since the last one.
  void EndArray() { offsets_.AppendRaw<std::uint64_t>(count_); }

  [[nodiscard]] bool holds_text() const { return layout_.width == 0; }
  [[nodiscard]] std::size_t rows() const { return layout_.array ? offsets_.size() / sizeof(std::uint64_t) : count_; }

 private:
  friend class BlockWriter;

  void Present() {
    ++count_;
    if (layout_.nullable) nulls_.AppendRaw<char>(0);
  }
  void MoveTo(std::string& block);

  Layout layout_;
  std::size_t count_ = 0;
  Bytes values_;
  Bytes nulls_;
  Bytes offsets_;
  std::vector<std::string> words_;
  bool has_runs_ = false;
};

class BlockWriter {
 public:
  explicit BlockWriter(Columns columns);

  ColumnWriter& operator[](std::size_t column) { return writers_[column]; }
  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const { return writers_.front().rows(); }

  // Encodes the rows so far, which every column must have, and starts again. No rows give no bytes.
  std::string Take();

 private:
  Columns columns_;
  std::vector<ColumnWriter> writers_;
};

// The same columns, with the first one, a String, sent as runs. The engine spreads those quicker than it reads each
// row.
Columns WithRunsFirst(Columns columns);

}  // namespace weft
