// One connection to PostgreSQL, for queries or for replication. Every failure throws Error.
#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

struct pg_conn;

namespace weft {

class Postgres {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  Postgres(const std::string& url, bool replicates);

  // NULL comes as ''. A statement that starts a COPY gives no rows.
  Rows Run(const std::string& statement);
  // For one that waits for other sessions. A stop cancels it, and throws.
  Rows Run(const std::string& statement, const std::stop_token& stop);
  // The first column of the first row, or ''.
  std::string Text(const std::string& select);

  // The next piece of a COPY, valid until the next call. Empty at its end, or if none has come and `wait` is false.
  std::span<char> Receive(bool wait);
  void Send(const std::string& bytes);
  [[nodiscard]] int socket() const;
  [[nodiscard]] std::string user() const;

 private:
  [[noreturn]] void Fail(const std::string& code, const std::string& message) const;

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
  std::unique_ptr<char, void (*)(void*)> piece_;
};

std::string PgName(std::string_view name);
// "16/B374D848".
std::uint64_t ParsePosition(const std::string& text);
std::string FormatPosition(std::uint64_t position);

}  // namespace weft
