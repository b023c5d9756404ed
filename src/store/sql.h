// SQL text together with the values and tables bound to it.
#pragma once

#include <concepts>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/time.h"

namespace weft {

class BlockWriter;

// Travels beside a query. A table has a structure and holds Native blocks; a parameter has none and holds text.
struct Binding {
  std::string name;
  std::string structure;
  std::string data;
};

// The most rows that a block of an answer has, and threads that make it. 0 leaves it to the engine, and a store may
// too.
struct Pace {
  std::size_t block_rows = 0, threads = 0;

  [[nodiscard]] std::vector<std::pair<std::string, std::string>> Settings() const;
};

// Strings convert to Sql as code. Anything that a user or GitLab wrote goes through Sql::Value.
class Sql {
 public:
  Sql() = default;
  Sql(const char* code) : text_(code) {}
  Sql(std::string code) : text_(std::move(code)) {}
  Sql(std::string_view code) : text_(code) {}
  Sql(std::integral auto number) : text_(std::to_string(number)) {}
  // Puts `parts` in the places marked `{}`, or `{0}` to `{9}`.
  Sql(std::string_view format, std::initializer_list<Sql> parts);

  // One that another process made.
  static Sql Received(std::string text, std::vector<Binding> bindings);

  // A String of any size.
  static Sql Value(std::string_view text);
  static Sql Time(Micros time);
  // For the right of IN. Any size.
  static Sql Set(const Ids& ids);
  static Sql Set(const std::vector<std::string>& texts);
  // `column IN ids`, behind a test of their range, which is far cheaper and rules out most rows where ids are recent.
  static Sql In(const Sql& column, const Ids& ids);
  // The same, quicker for a scan of millions of rows and slower for few. Not for use under NOT.
  static Sql SoughtIn(const Sql& column, const Ids& ids);
  // For FROM or the right of IN. Takes the writer's rows.
  static Sql Table(BlockWriter& rows);
  static Sql Table(std::string structure, std::string native);

  static Sql Join(const std::vector<Sql>& parts, std::string_view separator);
  // With no conditions, All is true and Any is false.
  static Sql All(const std::vector<Sql>& conditions);
  static Sql Any(const std::vector<Sql>& conditions);

  // For a whole statement.
  [[nodiscard]] Sql At(Pace pace) const;

  [[nodiscard]] Pace pace() const { return pace_; }
  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<std::shared_ptr<const Binding>>& bindings() const { return bindings_; }

 private:
  static Sql Bind(std::string structure, std::string data);
  void Append(const Sql& part);

  std::string text_;
  std::vector<std::shared_ptr<const Binding>> bindings_;
  Pace pace_;
};

// A database, table or column name, quoted.
std::string Quoted(std::string_view name);
std::string Qualified(std::string_view database, std::string_view table);

}  // namespace weft
