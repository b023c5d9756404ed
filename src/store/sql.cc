#include "store/sql.h"

#include <algorithm>
#include <atomic>

#include "base/text.h"
#include "store/block_writer.h"

namespace weft {
namespace {

// Servers refuse a parameter of 128 KiB, so longer text travels as a table.
constexpr std::size_t kLongestParameter = 16'384;
constexpr std::size_t kMostInlineIds = 32;

}  // namespace

Sql::Sql(std::string_view format, std::initializer_list<Sql> parts) {
  std::size_t next = 0;
  for (std::size_t open = 0; (open = format.find('{')) != std::string_view::npos;) {
    text_ += format.substr(0, open);
    const bool numbered = format.at(open + 1) != '}';
    const std::size_t index = numbered ? format[open + 1] - '0' : next++;
    if (index >= parts.size()) throw std::logic_error("too few parts for " + std::string(format));
    Append(parts.begin()[index]);
    format.remove_prefix(open + (numbered ? 3 : 2));
  }
  text_ += format;
}

void Sql::Append(const Sql& part) {
  text_ += part.text_;
  for (const auto& binding : part.bindings_) {
    if (std::ranges::find(bindings_, binding) == bindings_.end()) bindings_.push_back(binding);
  }
}

Sql Sql::Bind(std::string structure, std::string data) {
  static std::atomic<std::uint64_t> count = 0;
  // Processes that share an embedded store share its connections' temporary tables.
  static const std::string prefix = "_bound" + RandomName().substr(0, 8) + "_";
  const std::string name = prefix + std::to_string(++count);
  Sql sql(structure.empty() ? "{" + name + ":String}" : name);
  sql.bindings_.push_back(std::make_shared<Binding>(Binding{name, std::move(structure), std::move(data)}));
  return sql;
}

Sql Sql::Received(std::string text, std::vector<Binding> bindings) {
  Sql sql(std::move(text));
  for (Binding& binding : bindings) sql.bindings_.push_back(std::make_shared<Binding>(std::move(binding)));
  return sql;
}

Sql Sql::Value(std::string_view text) {
  if (text.size() > kLongestParameter || text.find('\0') != std::string_view::npos) {
    return {"assumeNotNull({})", {Set(std::vector<std::string>{std::string(text)})}};
  }
  // Parameters are read as TSV.
  const std::string escaped = ReplaceAll(text, "\\", "\\\\");
  return Bind("", ReplaceAll(ReplaceAll(ReplaceAll(escaped, "\t", "\\t"), "\n", "\\n"), "\r", "\\r"));
}

Sql Sql::Time(Micros time) { return {"fromUnixTimestamp64Micro(toInt64({}), 'UTC')", {time}}; }

Sql Sql::Set(const Ids& ids) {
  if (ids.empty()) return "(emptyArrayInt64())";
  if (ids.size() <= kMostInlineIds) return {"({})", {Join({ids.begin(), ids.end()}, ", ")}};
  BlockWriter rows(Columns{{"value", "Int64"}});
  for (const Id id : ids) rows[0].Add(id);
  return {"(SELECT value FROM {})", {Table(rows)}};
}

Sql Sql::Set(const std::vector<std::string>& texts) {
  BlockWriter rows(Columns{{"value", "String"}});
  for (const std::string& text : texts) rows[0].Add(text);
  return {"(SELECT value FROM {})", {Table(rows)}};
}

Sql Sql::In(const Sql& column, const Ids& ids) {
  if (ids.empty()) return "false";
  return {"({0} >= {1} AND {0} <= {2} AND {0} IN {3})", {column, ids.front(), ids.back(), Set(ids)}};
}

// The engine looks 16 bits up in an array, and 0 at once, so few values are left to hash.
Sql Sql::SoughtIn(const Sql& column, const Ids& ids) {
  constexpr std::size_t kMostSieved = 20'000;
  if (ids.size() <= kMostInlineIds || ids.size() > kMostSieved || Contains(ids, 0)) return In(column, ids);
  return {"(indexHint({0} IN {1}) AND if(toUInt16({0}) IN (SELECT toUInt16(value) FROM {1}), {0}, 0) IN {1})",
          {column, Set(ids)}};
}

Sql Sql::Table(BlockWriter& rows) { return Table(Structure(rows.columns()), rows.Take()); }

Sql Sql::Table(std::string structure, std::string native) { return Bind(std::move(structure), std::move(native)); }

Sql Sql::Join(const std::vector<Sql>& parts, std::string_view separator) {
  Sql sql;
  for (const Sql& part : parts) {
    if (&part != parts.data()) sql.text_ += separator;
    sql.Append(part);
  }
  return sql;
}

std::vector<std::pair<std::string, std::string>> Pace::Settings() const {
  std::vector<std::pair<std::string, std::string>> settings;
  if (block_rows > 0) settings.emplace_back("max_block_size", std::to_string(block_rows));
  if (threads > 0) settings.emplace_back("max_threads", std::to_string(threads));
  return settings;
}

Sql Sql::At(Pace pace) const {
  Sql sql = *this;
  sql.pace_ = pace;
  return sql;
}

Sql Sql::All(const std::vector<Sql>& conditions) {
  return conditions.empty() ? Sql("true") : Sql("(({}))", {Join(conditions, ") AND (")});
}

Sql Sql::Any(const std::vector<Sql>& conditions) {
  return conditions.empty() ? Sql("false") : Sql("(({}))", {Join(conditions, ") OR (")});
}

std::string Quoted(std::string_view name) { return "`" + ReplaceAll(ReplaceAll(name, "\\", "\\\\"), "`", "\\`") + "`"; }

std::string Qualified(std::string_view database, std::string_view table) {
  return Quoted(database) + "." + Quoted(table);
}

}  // namespace weft
