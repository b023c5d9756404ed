#include "ontology/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace weft {
namespace {

bool IsNameChar(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

std::size_t TokenLength(std::string_view text) {
  if (text.front() == '\'') return std::min(text.find('\'', 1), text.size() - 1) + 1;
  return std::max<std::size_t>(1, std::ranges::find_if_not(text, IsNameChar) - text.begin());
}

void RequireColumn(const DataNode& where, const LakeTable& table, const std::string& column) {
  if (table.FindColumn(column) != nullptr || column == table.id_column()) return;
  std::vector<std::string> names;
  for (const ColumnSpec& known : table.columns) names.push_back(known.name);
  where.Reject(
      fmt::format(R"({} has no column "{}"; the nearest is "{}")", table.name, column, Nearest(column, names)));
}

}  // namespace

const LakeTable& ReadSource(const DataNode& name) {
  const std::vector<std::string> known = LakeTableNames();
  if (std::ranges::find(known, name.Text()) == known.end()) {
    name.Reject(fmt::format(R"(no lake table "{}"; the nearest is "{}")", name.Text(), Nearest(name.Text(), known)));
  }
  return GetLakeTable(name.Text());
}

std::string ReadName(const DataNode& name) {
  std::string text = name.Text();
  if (!std::ranges::all_of(text, IsNameChar) || text.find('.') != std::string::npos) {
    name.Reject("a name has only letters, digits and underscores");
  }
  return text;
}

std::string Vocabulary::Read(const DataNode& written, const std::string& fallback) const {
  const std::string text = fallback.empty() ? written.Text() : written.TextOr(fallback);
  std::string sql;
  for (std::string_view rest = text; !rest.empty();) {
    std::string token(rest.substr(0, TokenLength(rest)));
    rest.remove_prefix(token.size());
    // Keywords are in capitals, and a lambda's parameters start with an underscore.
    const bool is_name =
        token.front() >= 'a' && token.front() <= 'z' && !rest.starts_with('(') && token != "true" && token != "false";
    const std::size_t dot = token.find('.');
    if (!is_name) {
      sql += token;
    } else if (terms.contains(token)) {
      sql += "(" + terms.at(token) + ")";
    } else if (dot == std::string::npos) {
      RequireColumn(written, *table, token);
      // Some, such as `when`, are keywords.
      sql += token == "when" || token == "binary" ? Quoted(token) : token;
    } else {
      const auto side = std::ranges::find(sides, token.substr(0, dot), &Side::name);
      if (side == sides.end()) written.Reject("no side table is named " + token.substr(0, dot));
      RequireColumn(written, GetLakeTable(side->source), token.substr(dot + 1));
      sql += token.replace(dot, 1, "__");
    }
  }
  return sql;
}

Side Vocabulary::ReadSide(const std::string& name, const DataNode& side) const {
  side.AllowOnly({"source", "match", "where"});
  const Vocabulary own{&ReadSource(side["source"])};
  Side read{.name = name, .source = own.table->name, .where = own.Read(side["where"], "true")};
  for (const auto& [column, value] : side["match"].Entries()) {
    RequireColumn(value, *own.table, column);
    read.matches.push_back({column, Read(value)});
  }
  if (read.matches.empty()) side.Reject("match is written {its column: a value of this row}");
  return read;
}

std::string Vocabulary::EnumName(const DataNode& where, const std::string& column) const {
  const auto found = table->enums.find(column);
  if (found == table->enums.end()) where.Reject(fmt::format("{} lists no names for {}", table->name, column));
  std::vector<std::string> numbers, names;
  for (const auto& [number, name] : found->second) {
    numbers.push_back(std::to_string(number));
    names.push_back("'" + name + "'");
  }
  return fmt::format("if({0} IS NULL, NULL, transform(toInt64(assumeNotNull({0})), [{1}], [{2}], 'unknown'))", column,
                     Join(numbers), Join(names));
}

std::string TimeValue(const std::string& expression) {
  return fmt::format("if(toUnixTimestamp64Second({0}) BETWEEN -2208988800 AND 10413791999, {0}, NULL)", expression);
}

std::string DateValue(const std::string& expression) {
  return fmt::format("if(toInt32({0}) BETWEEN -25567 AND 120529, {0}, NULL)", expression);
}

}  // namespace weft
