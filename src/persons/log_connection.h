// One connection to the database that holds the persons log and its journal: MariaDB, or a SQLite file.
// Values go into statements as hexadecimal literals, so no text can be read as SQL.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/uuid.h"
#include "store/sql.h"

namespace weft {

struct LogAddress {
  std::string url, password, ca_file;  // MariaDB's.
  std::string folder;                  // Where the SQLite file is, if there is no URL.

  [[nodiscard]] std::string file() const { return folder + "/persons.sqlite"; }
};

// Each is NULL, or valid until the next row. Numbers and times come as text.
using Cells = std::vector<std::optional<std::string_view>>;

class LogRows {
 public:
  virtual ~LogRows() = default;

  // Null after the last. Throws if the answer is cut short.
  virtual const Cells* Next() = 0;
};

// One thread and one statement at a time. Every failure throws Error.
class LogConnection {
 public:
  virtual ~LogConnection() = default;

  [[nodiscard]] virtual bool is_mariadb() const = 0;
  // One consistent read, streamed.
  virtual std::unique_ptr<LogRows> Select(const Sql& select) = 0;
  // False, with nothing changed, if it would repeat a unique key.
  virtual bool TryExecute(const Sql& statement) = 0;
  virtual Micros Now() = 0;
  // False if another holds it for all of `wait`. It is held until this connection ends.
  virtual bool Lock(const std::string& name, std::chrono::seconds wait) = 0;
  virtual bool HoldsLock(const std::string& name) = 0;

  void Execute(const Sql& statement);
  void ForEach(const Sql& select, const std::function<void(const Cells&)>& visit);
  // The first column of the last row.
  std::optional<std::string> SelectText(const Sql& select);
  bool HasTable(const std::string& table);

  [[nodiscard]] Sql Literal(std::optional<std::string_view> text) const;
  static Sql Literal(const Uuid& uuid);
  static Sql TimeLiteral(Micros time);
};

std::unique_ptr<LogConnection> ConnectMariaDb(const LogAddress& address);
std::unique_ptr<LogConnection> ConnectSqlite(const LogAddress& address);
inline std::unique_ptr<LogConnection> Connect(const LogAddress& address) {
  return address.url.empty() ? ConnectSqlite(address) : ConnectMariaDb(address);
}

// Reads "2026-07-30 06:30:01.000000" as UTC. Empty for a zero date, and outside 1900 to 2299.
std::optional<Micros> ParseLogTime(std::string_view text);
// "2026-07-30T06:30:01.000000".
std::string FormatLogTime(Micros time);

}  // namespace weft
