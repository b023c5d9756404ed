#include "lake/change_writer.h"

#include <algorithm>
#include <charconv>
#include <chrono>

#include "base/pause.h"
#include "base/text.h"
#include "lake/reader.h"

namespace weft {
namespace {

using State = TextValue::State;

constexpr std::size_t kBlockBytes = std::size_t{1} << 20;
// A row must be visible well within the indexer's overlap of its watermark.
constexpr std::chrono::seconds kLongestInsert(20);

// The engine parses fractions and UUIDs, and makes dictionaries.
Columns SentColumns(const LakeTable& table) {
  Columns columns;
  for (const ColumnSpec& column : table.columns) {
    std::string type = column.type == "LowCardinality(String)" ? "String" : column.type;
    columns.push_back({column.name, ReplaceAll(ReplaceAll(type, "UUID", "String"), "Float64", "String")});
  }
  columns.push_back({table.version, "DateTime64(6, 'UTC')"});
  return columns;
}

// "2026-07-30", perhaps with " 06:30:01", a fraction and "+00". Empty for infinity, and for a year that the lake cannot
// hold.
std::optional<Micros> ReadTime(std::string_view text) {
  if (text.size() < 10 || text[4] != '-' || text.ends_with("BC")) return std::nullopt;
  const auto two = [&](std::size_t at) {
    return at + 2 > text.size() ? 0 : (text[at] - '0') * 10 + text[at + 1] - '0';
  };
  const int year = two(0) * 100 + two(2);
  if (year < 1900 || year > 2299) return std::nullopt;
  Micros time = std::chrono::sys_days(std::chrono::year(year) / two(5) / two(8)).time_since_epoch().count() * kDay +
                two(11) * kHour + two(14) * kMinute + two(17) * kSecond;
  Micros unit = kSecond;
  for (std::size_t at = 20; at < text.size() && text[19] == '.' && text[at] >= '0' && text[at] <= '9'; ++at)
    time += (text[at] - '0') * (unit /= 10);
  return time;
}

Sql KeysTable(const std::vector<std::pair<ChangeWriter::Key, Micros>>& keys, Ids& firsts) {
  BlockWriter rows({{"_first", "Int64"}, {"_second", "Int64"}, {"_last", "DateTime64(6, 'UTC')"}});
  for (const auto& [key, version] : keys) {
    rows[0].Add(key.first);
    rows[1].Add(key.second);
    rows[2].Add(version);
    firsts.push_back(key.first);
  }
  firsts = ToIds(std::move(firsts));
  return Sql::Table(rows);
}

}  // namespace

ChangeWriter::ChangeWriter(Database lake, const LakeTable& table, Stamper stamper)
    : lake_(std::move(lake)), table_(table), stamper_(std::move(stamper)), block_(SentColumns(table)) {
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Layout layout = LayoutOf(block_.columns()[i].type);
    const ColumnSpec& column = table.columns[i];
    const Kind kind = layout.array                      ? Kind::kNumbers
                      : layout.width == 0               ? Kind::kText
                      : layout.base == "Date32"         ? Kind::kDate
                      : layout.base.starts_with("Date") ? Kind::kTime
                                                        : Kind::kNumber;
    slots_.push_back({kind, layout.nullable});
    if (!column.fallback.empty()) slots_.back().fallback = ReplaceAll(column.fallback, "'", "");
    if (column.type == "UUID") slots_.back().fallback = "00000000-0000-0000-0000-000000000000";
  }
  for (const std::string& name : table.identity()) key_.push_back(table.FindColumn(name) - table.columns.data());
}

ChangeWriter::Key ChangeWriter::KeyOf(const TextRow& row) const {
  return {ParseInteger(row[key_.front()].text).value_or(0), ParseInteger(row[key_.back()].text).value_or(0)};
}

bool ChangeWriter::TryEncode(std::size_t column, std::string_view text) {
  ColumnWriter& writer = block_[column];
  std::int64_t number = 0;
  switch (slots_[column].kind) {
    case Kind::kText:
      writer.Add(text);
      bytes_ += text.size();
      return true;
    case Kind::kNumber:
      if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) {
        number = text == "f" || text == "false"  ? 0
                 : text == "t" || text == "true" ? 1
                                                 : table_.EnumValue(table_.columns[column].name, text).value_or(-1);
      }
      writer.Add(number);
      return true;
    case Kind::kNumbers:
      for (const char* at = text.begin(); at != text.end();) {
        const auto [end, error] = std::from_chars(at, text.end(), number);
        if (error == std::errc()) writer.Add(number);
        at = end == at ? at + 1 : end;
      }
      writer.EndArray();
      return true;
    default:
      const std::optional<Micros> time = ReadTime(text);
      if (time) writer.Add(slots_[column].kind == Kind::kDate ? *time / kDay : *time);
      return time.has_value();
  }
}

void ChangeWriter::Encode(TextRow& row, Micros version) {
  stamper_(row);
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = slots_[i];
    if (row[i].state == State::kText && TryEncode(i, row[i].text)) continue;
    if (slot.nullable && (row[i].state != State::kAbsent || !slot.fallback)) {
      block_[i].AddNull();
    } else if (slot.fallback || slot.kind == Kind::kText || slot.kind == Kind::kNumbers) {
      TryEncode(i, slot.fallback ? std::string_view(*slot.fallback) : "");
    } else {
      block_[i].Add(0);
    }
  }
  block_[slots_.size()].Add(version);
  bytes_ += 8 * slots_.size();
}

void ChangeWriter::Insert(TextRow& row, Micros version) {
  Encode(row, version);
  if (const auto found = replaced_.empty() ? replaced_.end() : replaced_.find(KeyOf(row)); found != replaced_.end())
    found->second = version;
}

void ChangeWriter::Update(const Key& before, TextRow& row, Micros version) {
  const Key key = KeyOf(row);
  const bool whole = std::ranges::count(row, State::kUnchanged, &TextValue::state) == 0;
  // The old row must be stored to be read, and read before its key is used again.
  if (before != key && !whole) Flush();
  if (before != key) Delete(before, version);
  replaced_[key] = version;
  bytes_ += sizeof(Key) + sizeof version;
  if (whole) {
    incomplete_.erase(key);
    return Encode(row, version);
  }
  Incomplete& waiting =
      incomplete_.try_emplace(key, Incomplete{before, 0, {row.size(), {State::kUnchanged, ""}}}).first->second;
  waiting.version = version;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i].state != State::kUnchanged) waiting.values[i] = {row[i].state, std::string(row[i].text)};
    // Room for what will be read back.
    bytes_ += row[i].state == State::kUnchanged ? 4096 : row[i].text.size() + sizeof waiting.values[i];
  }
  if (before != key) Flush();
}

void ChangeWriter::Delete(const Key& key, Micros version) {
  incomplete_.erase(key);
  replaced_[key] = version;
  bytes_ += sizeof(Key) + sizeof version;
}

// The version is not a time, so the watermark is the server's clock.
void ChangeWriter::Send(const BlockSource& blocks) {
  if (!std::exchange(created_, true)) {
    EnsureTables(lake_, {&table_});
    const Sql fills(
        "SELECT count() FROM system.columns WHERE database = {} AND table = '{}' AND name = '{}' AND "
        "default_expression LIKE 'now64%'",
        {Sql::Value(lake_.name), table_.name, table_.watermark});
    if (lake_.store.SelectInt(fills) == 0)
      lake_.store.Execute(
          {"ALTER TABLE {} MODIFY COLUMN {} DEFAULT now64(6, 'UTC')", {lake_.Table(table_.name), table_.watermark}});
  }
  lake_.store.Insert(lake_.Table(table_.name), block_.columns(), blocks);
}

void ChangeWriter::ReadBack(const absl::flat_hash_map<Key, Incomplete*>& wanted) {
  if (wanted.empty()) return;
  const std::vector<std::string> key = table_.identity();
  std::vector<Id> firsts;
  std::vector<Sql> columns;
  for (const auto& [where, waiting] : wanted) firsts.push_back(where.first);
  for (const ColumnSpec& column : table_.columns)
    columns.push_back({"ifNull(toString({}), '')", {Quoted(column.name)}});
  const Sql stored =
      LakeReader(lake_).Live(table_.name, RowFilter::OnId(Sql::In(key.front(), ToIds(std::move(firsts)))));
  lake_.store.ForEachRow({"SELECT {}, {}, {} FROM {}", {Sql::Join(columns, ", "), key.front(), key.back(), stored}},
                         [&](const Row& row) {
                           const auto found = wanted.find({row.Int(columns.size()), row.Int(columns.size() + 1)});
                           for (std::size_t i = 0; found != wanted.end() && i < columns.size(); ++i) {
                             if (found->second->values[i].first == State::kUnchanged)
                               found->second->values[i] = {State::kText, row.Text(i)};
                           }
                         });
}

// On a replay the row is already under its new key, and the old one may be another row's.
void ChangeWriter::Complete() {
  absl::flat_hash_map<Key, Incomplete*> by_new_key, by_old_key;
  for (auto& [now, waiting] : incomplete_) {
    by_new_key[now] = &waiting;
    if (waiting.before != now) by_old_key[waiting.before] = &waiting;
  }
  ReadBack(by_new_key);
  ReadBack(by_old_key);
  for (const auto& [now, waiting] : incomplete_) {
    TextRow row;
    for (const auto& [state, text] : waiting.values) row.push_back({state, text});
    Encode(row, waiting.version);
  }
  incomplete_.clear();
}

// A row's copy under each sort key that it has had needs a tombstone of its own.
void ChangeWriter::Bury(const Sql& join, const Sql& condition, const Sql& version) {
  lake_.store.Execute(
      {"INSERT INTO {0} ({1}, {2}, {3}) SELECT {1}, {6} AS _buried, true FROM (SELECT {1}, {2}, {3}, _block_number AS "
       "_block FROM {0} WHERE {5}) AS _rows {4} "
       "GROUP BY {1} HAVING max({2}) < _buried AND NOT argMax({3}, ({2}, _block))",
       {lake_.Table(table_.name), Join(table_.sort_key), table_.version, table_.deleted, join, condition, version}});
}

void ChangeWriter::Flush() {
  if (bytes_ == 0) return;
  Send([&] { return block_.Take(); });
  if (!incomplete_.empty()) {
    Complete();
    Send([&] { return block_.Take(); });
  }
  if (!replaced_.empty()) {
    const std::vector<std::string> key = table_.identity();
    Ids firsts;
    const Sql keys = KeysTable({replaced_.begin(), replaced_.end()}, firsts);
    Bury({"JOIN {} AS _keys ON _first = {} AND _second = {}", {keys, key.front(), key.back()}},
         Sql::In(key.front(), firsts), "max(_last)");
  }
  replaced_.clear();
  bytes_ = 0;
}

void ChangeWriter::DeleteOlder(Micros version) {
  Flush();
  const Sql older("{} < {}", {table_.version, Sql::Time(version)});
  if (LakeReader(lake_).Size(table_.name) == 0 ||
      lake_.store.SelectInt({"SELECT 1 FROM {} WHERE {} LIMIT 1", {lake_.Table(table_.name), older}}) == 0)
    return;
  Send([] { return std::string(); });
  Bury("", "true", Sql::Time(version));
}

void ChangeWriter::Load(const std::function<TextRow*()>& next, Micros version) {
  for (TextRow* row = next(); row != nullptr;) {
    const Clock::time_point end = Clock::now() + kLongestInsert;
    Send([&] {
      if (Clock::now() > end) return std::string();
      for (; row != nullptr && bytes_ < kBlockBytes; row = next()) Encode(*row, version);
      bytes_ = 0;
      return block_.Take();
    });
  }
}

}  // namespace weft
