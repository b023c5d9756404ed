#include "persons/log_schema.h"

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "persons/tenants.h"

namespace weft {
namespace {

// In MariaDB's words, which SQLite accepts too but for those in kSpellings.
constexpr auto kStatements = std::to_array<const char*>({
    R"(CREATE TABLE IF NOT EXISTS persons (
      id $serial, value_type VARCHAR(50) NOT NULL, insight_source_type VARCHAR(30) NOT NULL,
      insight_source_id BINARY(16) NOT NULL, insight_tenant_id BINARY(16) NOT NULL,
      value_id VARCHAR(320), value_full_text VARCHAR(512), value TEXT,
      value_effective TEXT GENERATED ALWAYS AS (COALESCE(value_id, value_full_text, value)) STORED, $hash
      person_id BINARY(16) NOT NULL, author_person_id BINARY(16) NOT NULL, reason TEXT,
      created_at DATETIME(6) NOT NULL DEFAULT ($now),
      CONSTRAINT uq_person_observation UNIQUE (insight_tenant_id, person_id, insight_source_type, insight_source_id, value_type, created_at)
    ) $engine)",
    "CREATE INDEX IF NOT EXISTS idx_value_id ON persons (insight_tenant_id, value_type, value_id)",
    "CREATE INDEX IF NOT EXISTS idx_value_full_text ON persons (insight_tenant_id, value_type, value_full_text)",
    "CREATE INDEX IF NOT EXISTS idx_person_id ON persons (person_id)",
    "CREATE INDEX IF NOT EXISTS idx_tenant_person ON persons (insight_tenant_id, person_id)",
    "CREATE INDEX IF NOT EXISTS idx_source ON persons (insight_source_type, insight_source_id)",
    "CREATE INDEX IF NOT EXISTS idx_value_id_any_tenant ON persons (value_type, value_id)",
    R"(CREATE TABLE IF NOT EXISTS operations (
      operation_id BINARY(16) NOT NULL PRIMARY KEY, operation_type VARCHAR(64) NOT NULL, status VARCHAR(16) NOT NULL,
      insight_tenant_id BINARY(16) NOT NULL, author_person_id BINARY(16) NOT NULL, request_json JSON, summary_json JSON,
      error_message TEXT, started_at DATETIME(6) NOT NULL DEFAULT ($now), completed_at DATETIME(6)) $engine)",
    "CREATE INDEX IF NOT EXISTS idx_status ON operations (status, started_at)",
    "CREATE INDEX IF NOT EXISTS idx_tenant_type ON operations (insight_tenant_id, operation_type, started_at)",
    "CREATE INDEX IF NOT EXISTS idx_author ON operations (author_person_id, started_at)",
    "CREATE TABLE IF NOT EXISTS roles (role_id BINARY(16) NOT NULL PRIMARY KEY, name VARCHAR(64) NOT NULL UNIQUE) "
    "$engine",
    R"(CREATE TABLE IF NOT EXISTS person_roles (
      person_role_id BINARY(16) NOT NULL PRIMARY KEY, insight_tenant_id BINARY(16) NOT NULL, person_id BINARY(16) NOT NULL,
      role_id BINARY(16) NOT NULL, valid_from DATETIME(6) NOT NULL, valid_to DATETIME(6),
      author_person_id BINARY(16) NOT NULL, reason VARCHAR(500), created_at DATETIME(6) NOT NULL) $engine)",
    "CREATE INDEX IF NOT EXISTS idx_person_role ON person_roles (insight_tenant_id, person_id, role_id, valid_to)",
});

struct Spelling {
  const char *word, *mariadb, *sqlite;
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {"$serial", "BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY", "INTEGER PRIMARY KEY AUTOINCREMENT"},
    {"$hash",
     "value_hash CHAR(64) CHARACTER SET ascii COLLATE ascii_bin AS (SHA2(COALESCE(value_id, value_full_text, value), "
     "256)) STORED,",
     ""},
    {"$now", "UTC_TIMESTAMP(6)", "strftime('%Y-%m-%d %H:%M:%f000')"},
    {"$engine", "ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci", ""},
});

// Of a log that something else made, the tables that are there are left exactly as they are.
void CreateTables(LogConnection& log) {
  const bool own = !log.HasTable("persons") || log.HasTable("weft_log");
  if (own) {
    log.Execute("CREATE TABLE IF NOT EXISTS weft_log (log_id BINARY(16) NOT NULL PRIMARY KEY)");
    if (!OwnLogId(log)) log.Execute({"INSERT INTO weft_log VALUES ({})", {LogConnection::Literal(Uuid::New())}});
  }
  bool skipping = false;
  for (std::string statement : kStatements) {
    if (statement.starts_with("CREATE TABLE"))
      skipping = !own && log.HasTable(std::string(Split(statement, ' ').at(5)));
    for (const auto& [word, mariadb, sqlite] : kSpellings)
      statement = ReplaceAll(statement, word, log.is_mariadb() ? mariadb : sqlite);
    if (!skipping) log.Execute(statement);
  }
}

}  // namespace

void MigrateLog(const LogAddress& address, const PersonsOptions& options) {
  const std::unique_ptr<LogConnection> log = Connect(address);
  if (!log->Lock("identity_resolution_migrations", std::chrono::seconds(300))) {
    throw Error(
        {.what = "another migration of the persons log is under way", .fix = "let it end", .kind = ErrorKind::kBusy});
  }
  // SQLite makes them all or none, and syncs once.
  log->Execute(log->is_mariadb() ? "BEGIN" : "BEGIN IMMEDIATE");
  CreateTables(*log);
  BootstrapAdmin(*log, options);
  log->Execute("COMMIT");
}

std::unique_ptr<LogConnection> OpenLog(const Identity& identity) {
  std::unique_ptr<LogConnection> log = Connect(identity.log);
  if (!log->is_mariadb() && !log->HasTable("person_roles")) MigrateLog(identity.log, identity.options);
  return log;
}

}  // namespace weft
