#include "sources/postgres/connection.h"

#include <fmt/core.h>
#include <libpq-fe.h>

#include <array>
#include <thread>

#include "base/error.h"
#include "base/pause.h"
#include "base/text.h"

namespace weft {
namespace {

using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Values must print one way, and a long copy must not be cut off. A stalled weft must be, or PostgreSQL could not shut
// down.
constexpr const char* kSession =
    "SET timezone = 'UTC'; SET datestyle = 'ISO'; SET bytea_output = 'hex'; SET row_security = off; "
    "SET wal_sender_timeout = '2min'; SET client_min_messages = error; "
    "SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN ('statement_timeout', 'lock_timeout', "
    "'transaction_timeout', 'idle_session_timeout', 'idle_in_transaction_session_timeout')";

std::string Field(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text == nullptr ? "" : text;
}

}  // namespace

Postgres::Postgres(const std::string& url, bool replicates)
    : connection_(nullptr, PQfinish), piece_(nullptr, PQfreemem) {
  // libpq's own message would quote the address, password and all.
  PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
  const std::size_t start = url.find("://"), at = url.rfind('@');
  const auto is_option = [&](const char* key) { return url.find(key) != std::string::npos; };
  const bool stray = start != std::string::npos && at != std::string::npos &&
                     url.find_first_of("@/?", start + 3) < at && !is_option("password=") && !is_option("user=");
  const bool valid = parsed != nullptr && !stray;
  PQconninfoFree(parsed);
  if (!valid) {
    throw Error({.what = "the PostgreSQL address cannot be read",
                 .fix = "write it as postgres://user:password@host:5432/gitlabhq_production, with any of @ / # ? % in "
                        "the password %-encoded"});
  }
  const std::array<const char*, 7> keys = {"connect_timeout", "keepalives_idle", "fallback_application_name",
                                           "dbname",          "client_encoding", "replication"};
  const std::array<const char*, 7> values = {"15", "60", "weft", url.c_str(), "UTF8", replicates ? "database" : "off"};
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  if (PQstatus(connection_.get()) != CONNECTION_OK) Fail("", PQerrorMessage(connection_.get()));
  Run(kSession);
}

void Postgres::Fail(const std::string& code, const std::string& message) const {
  Problem problem{.what = "PostgreSQL reported an error",
                  .cause = std::string(Trim(message)),
                  // Class 08 is that of connections.
                  .fix = code.empty() || code.starts_with("08")
                             ? "check the address, the password and that it is running"
                             : "correct what the cause names, then run the command again",
                  .may_pass = true};
  const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
  if (code == "42501") problem.fix = "give that right to " + PgName(user());
  if (code == "53400")
    problem.fix = "raise max_replication_slots: weft needs one for each database, and one more while it copies";
  if (says("max_wal_senders")) problem.fix = "raise max_wal_senders to 4 or more, and restart PostgreSQL";
  if (says("pg_hba.conf")) problem.fix = "allow this host and user in pg_hba.conf";
  if (code == "42704" || code == "55000") problem.fix = "repeat with --resync, which copies everything again";
  if (code == "55006")
    problem = {.what = "the replication slot is in use",
               .cause = problem.cause,
               .fix = "stop the weft that is replicating",
               .kind = ErrorKind::kBusy};
  throw Error(problem);
}

Postgres::Rows Postgres::Run(const std::string& statement) {
  const Result result(PQexec(connection_.get(), statement.c_str()), PQclear);
  if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR)
    Fail(Field(result.get(), PG_DIAG_SQLSTATE), PQerrorMessage(connection_.get()));
  Rows rows(PQntuples(result.get()));
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column)
      rows[row].emplace_back(PQgetvalue(result.get(), row, column));
  }
  return rows;
}

Postgres::Rows Postgres::Run(const std::string& statement, const std::stop_token& stop) {
  const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> cancel(PQgetCancel(connection_.get()), PQfreeCancel);
  // Again and again, since the server ignores a request that comes before the statement.
  const std::jthread watcher([&](const std::stop_token& ended) {
    for (std::array<char, 256> error{}; Pause(ended, std::chrono::milliseconds(200));) {
      if (stop.stop_requested()) PQcancel(cancel.get(), error.data(), error.size());
    }
  });
  try {
    return Run(statement);
  } catch (const Error&) {
    if (!stop.stop_requested()) throw;
    throw Error({.what = "stopped by a signal",
                 .cause = "PostgreSQL was waiting for open transactions to end, before it could make a slot",
                 .fix = "run the command again"});
  }
}

std::string Postgres::Text(const std::string& select) {
  const Rows rows = Run(select);
  return rows.empty() ? "" : rows[0].at(0);
}

std::span<char> Postgres::Receive(bool wait) {
  PGconn* connection = connection_.get();
  char* piece = nullptr;
  int size = PQgetCopyData(connection, &piece, wait ? 0 : 1);
  if (size == 0) size = PQconsumeInput(connection) == 0 ? -2 : PQgetCopyData(connection, &piece, 1);
  piece_.reset(piece);
  if (size >= 0) return {piece, static_cast<std::size_t>(size)};
  const Result result(size == -1 ? PQgetResult(connection) : nullptr, PQclear);
  if (wait && PQresultStatus(result.get()) == PGRES_COMMAND_OK) return {};
  const std::string message = PQerrorMessage(connection);
  Fail(Field(result.get(), PG_DIAG_SQLSTATE), message.empty() ? "it ended the stream" : message);
}

void Postgres::Send(const std::string& bytes) {
  if (PQputCopyData(connection_.get(), bytes.data(), static_cast<int>(bytes.size())) != 1 ||
      PQflush(connection_.get()) != 0)
    Fail("", PQerrorMessage(connection_.get()));
}

int Postgres::socket() const { return PQsocket(connection_.get()); }
std::string Postgres::user() const { return PQuser(connection_.get()) == nullptr ? "" : PQuser(connection_.get()); }

std::string PgName(std::string_view name) { return '"' + ReplaceAll(name, "\"", "\"\"") + '"'; }

std::uint64_t ParsePosition(const std::string& text) {
  char* slash = nullptr;
  const std::uint64_t high = std::strtoull(text.c_str(), &slash, 16);
  return *slash == '/' ? high << 32 | std::strtoull(slash + 1, nullptr, 16) : 0;
}

std::string FormatPosition(std::uint64_t position) {
  return fmt::format("{:X}/{:X}", position >> 32, position & UINT32_MAX);
}

}  // namespace weft
