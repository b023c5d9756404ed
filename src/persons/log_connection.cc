#include "persons/log_connection.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"

namespace weft {

void LogConnection::Execute(const Sql& statement) {
  if (!TryExecute(statement))
    throw Error({.what = "the persons log already has such a row", .fix = "run the command again"});
}

void LogConnection::ForEach(const Sql& select, const std::function<void(const Cells&)>& visit) {
  const std::unique_ptr<LogRows> rows = Select(select);
  while (const Cells* cells = rows->Next()) visit(*cells);
}

std::optional<std::string> LogConnection::SelectText(const Sql& select) {
  std::optional<std::string> text;
  ForEach(select, [&](const Cells& cells) { text = cells[0]; });
  return text;
}

bool LogConnection::HasTable(const std::string& table) {
  return SelectText(
             {is_mariadb()
                  ? "SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = '{}'"
                  : "SELECT 1 FROM sqlite_master WHERE name = '{}'",
              {table}})
      .has_value();
}

Sql LogConnection::Literal(std::optional<std::string_view> text) const {
  if (!text) return "NULL";
  return {is_mariadb() ? "_utf8mb4 X'{}'" : "CAST(X'{}' AS TEXT)", {ToHex(*text)}};
}

Sql LogConnection::Literal(const Uuid& uuid) { return {"X'{}'", {uuid.Hex()}}; }

Sql LogConnection::TimeLiteral(Micros time) { return {"'{}'", {ReplaceAll(FormatLogTime(time), "T", " ")}}; }

// By position, since a sync reads millions.
std::optional<Micros> ParseLogTime(std::string_view text) {
  if (text.size() < 19) return std::nullopt;
  const auto number = [&](std::size_t at, std::size_t digits) {
    int value = 0;
    for (std::size_t i = at; i < at + digits; ++i) value = value * 10 + (i < text.size() ? text[i] - '0' : 0);
    return value;
  };
  const int year = number(0, 4);
  const std::chrono::year_month_day date = std::chrono::year(year) / number(5, 2) / number(8, 2);
  if (!date.ok() || year < 1900 || year > 2299) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() * kDay + number(11, 2) * kHour +
         number(14, 2) * kMinute + number(17, 2) * kSecond + number(20, 6);
}

std::string FormatLogTime(Micros time) {
  const Micros fraction = (time % kSecond + kSecond) % kSecond;
  return fmt::format("{}.{:06}", FormatTime(time - fraction).substr(0, 19), fraction);
}

}  // namespace weft
