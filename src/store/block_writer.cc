#include "store/block_writer.h"

#include <stdexcept>
#include <utility>

namespace weft {
namespace {

constexpr std::uint64_t kDictionaryVersion = 1;
constexpr std::uint64_t kByteCodesWithOwnWords = 0x600, kTwoByteCodesWithOwnWords = 0x601;

void AppendVarint(Bytes& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.AppendRaw(static_cast<std::uint8_t>(value | 0x80));
  out.AppendRaw(static_cast<std::uint8_t>(value));
}

void AppendText(Bytes& out, std::string_view text) {
  AppendVarint(out, text.size());
  out.Append(text);
}

void Drain(Bytes& from, std::string& to) {
  to += from.view();
  from.Clear();
}

}  // namespace

void ColumnWriter::Add(std::string_view text) {
  Present();
  text.empty() ? values_.AppendRaw<char>(0) : AppendText(values_, text);
}

void ColumnWriter::AddRun(std::string_view text, std::size_t rows) {
  if (rows == 0) return;
  has_runs_ = true;
  if (words_.empty() || words_.back() != text) words_.emplace_back(text);
  const auto code = static_cast<std::uint16_t>(words_.size() - 1);
  char* codes = values_.Extend(rows * sizeof code);
  for (std::size_t row = 0; row < rows; ++row) std::memcpy(codes + row * sizeof code, &code, sizeof code);
  count_ += rows;
}

void ColumnWriter::AddNull() {
  ++count_;
  nulls_.AppendRaw<char>(1);
  if (layout_.width == sizeof(std::int64_t)) return values_.AppendRaw<std::int64_t>(0);
  const std::size_t width = holds_text() ? 1 : layout_.width;
  std::memset(values_.Extend(width), 0, width);
}

void ColumnWriter::MoveTo(std::string& block) {
  Bytes head;
  if (layout_.dictionary) head.AppendRaw(kDictionaryVersion);
  Drain(head, block);
  Drain(offsets_, block);
  if (layout_.dictionary && count_ > 0) {
    head.AppendRaw(has_runs_ ? kTwoByteCodesWithOwnWords : kByteCodesWithOwnWords);
    head.AppendRaw<std::uint64_t>(words_.size());
    for (const std::string& word : words_) AppendText(head, word);
    head.AppendRaw<std::uint64_t>(count_);
  }
  Drain(head, block);
  Drain(nulls_, block);
  Drain(values_, block);
  count_ = 0;
  if (has_runs_) words_.clear();
}

Columns WithRunsFirst(Columns columns) {
  columns.front().type = "LowCardinality(String)";
  return columns;
}

BlockWriter::BlockWriter(Columns columns) : columns_(std::move(columns)) {
  for (const ColumnSpec& column : columns_) writers_.emplace_back(column.type);
}

std::string BlockWriter::Take() {
  std::string block;
  const std::size_t count = rows();
  if (count == 0) return block;
  std::size_t size = 0;
  for (const ColumnWriter& w : writers_) size += w.values_.size() + w.nulls_.size() + w.offsets_.size() + 512;
  block.reserve(size);
  Bytes head;
  AppendVarint(head, columns_.size());
  AppendVarint(head, count);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (writers_[i].rows() != count) throw std::logic_error("uneven column " + columns_[i].name);
    AppendText(head, columns_[i].name);
    AppendText(head, columns_[i].type);
    Drain(head, block);
    writers_[i].MoveTo(block);
  }
  return block;
}

}  // namespace weft
