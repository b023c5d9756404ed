#include "persons/sync.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "persons/log_copy.h"
#include "persons/log_schema.h"
#include "persons/resolution.h"
#include "persons/tenants.h"

namespace weft {
namespace {

constexpr int kMostPasses = 3;
constexpr std::string_view kLogMark = "weft log ";

std::string MarkOf(LogConnection& log) {
  const std::optional<Uuid> id = OwnLogId(log);
  return id ? std::string(kLogMark) + id->Text() : "";
}

std::string Describe(const Database& database, const std::string& table, const char* column) {
  std::string value;
  database.store.ForEachRow({"SELECT toString({}) FROM system.tables WHERE database = {} AND name = {}",
                             {column, Sql::Value(database.name), Sql::Value(table)}},
                            [&](const Row& row) { value = row.View(0); });
  return value;
}

Micros LiveStamp(const Database& database) {
  return 1000 * database.store.SelectInt(
                    {"SELECT max(toUnixTimestamp64Milli(_synced_at)) FROM {}", {database.Table(kSnapshot)}});
}

// Never tried twice, since a second swap would undo the first.
void Swap(const Database& database, const LogCopy& copy) {
  const std::string staged = Describe(database, copy.name(), "uuid");
  try {
    database.store.Execute({"EXCHANGE TABLES {} AND {}", {database.Table(copy.name()), database.Table(kSnapshot)}});
  } catch (const Error&) {
    if (Describe(database, kSnapshot, "uuid") != staged) throw;
  }
}

Json Summary(const char* outcome, const LogFingerprint& copied, Micros max_created_at, Micros synced_at) {
  const bool empty = copied.rows == 0;
  return {{"rows", copied.rows},
          {"max_id", empty ? Json() : Json(copied.max_id)},
          {"max_created_at", empty ? Json() : Json(FormatLogTime(max_created_at))},
          {"synced_at", FormatLogTime(synced_at)},
          {"outcome", outcome}};
}

// Null unless the snapshot has exactly the log's rows.
Json AlreadyCurrent(const Database& database, LogConnection& log) {
  const LogFingerprint live = FingerprintOfCopy(database.store, database.Table(kSnapshot));
  if (live.rows == 0 || live != FingerprintOfLog(log) || Describe(database, kSnapshot, "comment") != MarkOf(log))
    return nullptr;
  const Micros newest = database.store.SelectInt({"SELECT max(created_at) FROM {}", {database.Table(kSnapshot)}});
  return Summary("already_current", live, newest, LiveStamp(database));
}

Json PublishOnce(const Database& database, LogConnection& log, Operation& operation, const SyncOptions& options,
                 bool& current) {
  LogFingerprint now;
  const LogCopy copy(database, log, operation, MarkOf(log), [&] { now = FingerprintOfLog(log); });
  const LogFingerprint& copied = copy.fingerprint();
  if (copied.rows == 0 && !options.force) {
    throw Error({.what = "the empty-log guard refused to publish a log with no rows",
                 .state = "the snapshot is as it was",
                 .fix = "check --mariadb; if the log is meant to be empty, repeat with --force",
                 .kind = ErrorKind::kRefused});
  }
  if (const Micros live = LiveStamp(database); live > copy.synced_at() && !options.reset_watermark) {
    throw Error({.what = "the snapshot is newer than this copy",
                 .cause = "it is stamped " + FormatTime(live),
                 .state = "the snapshot is as it was",
                 .fix = "if a wrong clock stamped it, repeat with --reset-watermark"});
  }
  Json summary = Summary("published", copied, copy.max_created_at(), copy.synced_at());
  const std::int64_t before = database.store.SelectInt({"SELECT count() FROM {}", {database.Table(kSnapshot)}});
  if (static_cast<std::uint64_t>(before) > copied.rows) {
    Log(fmt::format("warning: the log has {}, and the snapshot that it replaces had {}", Counted(copied.rows, "row"),
                    WithCommas(before)));
    summary["previous_rows"] = before;
  }
  operation.Confirm();
  Swap(database, copy);
  current = now == copied && log.SelectText("SELECT MAX(id) FROM persons").value_or("0") == std::to_string(now.max_id);
  return summary;
}

Json Publish(const Identity& identity, Operation& operation, const SyncOptions& options) {
  const Database& database = identity.database;
  const std::unique_ptr<LogConnection> log = Connect(identity.log);
  PrepareSnapshot(database);
  if (!options.force) RequireOwnSnapshot(database, *log);
  Json summary = options.trigger.empty() || options.force ? Json() : AlreadyCurrent(database, *log);
  if (!summary.is_null()) return summary;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    bool current = false;
    summary = PublishOnce(database, *log, operation, options, current);
    if (current) return summary;
  }
  Log("warning: the log kept changing; the next sync publishes the rest");
  return summary;
}

}  // namespace

// Each data folder has a SQLite log of its own, and would otherwise undo the corrections made in another.
void RequireOwnSnapshot(const Database& database, LogConnection& log) {
  const std::string mark = Describe(database, kSnapshot, "comment");
  if (mark == MarkOf(log) || (log.is_mariadb() && !mark.starts_with(kLogMark))) return;
  if (ParseInteger(Describe(database, kSnapshot, "total_rows")).value_or(0) == 0) return;
  throw Error({.what = fmt::format("the persons in the database \"{}\" were published from another log", database.name),
               .state = "the snapshot is as it was",
               .fix = "give the same --mariadb or data folder as then, or another --identity-db; to replace them, "
                      "repeat with --force",
               .kind = ErrorKind::kRefused});
}

Json Sync(const Identity& identity, const SyncOptions& options) {
  const bool automatic = !options.trigger.empty();
  const Uuid tenant = options.tenant ? *options.tenant : ChooseTenant(*OpenLog(identity), identity.options, false);
  const OperationSpec spec{.type = "persons-sync",
                           .lock = "persons-sync",
                           .wait = std::chrono::seconds(automatic ? 15 : 0),
                           .deadline = identity.options.sync_deadline,
                           .tenant = tenant,
                           .request = {{"trigger", automatic ? options.trigger : "cli"}, {"force", options.force}}};
  return Operation::Run(identity, spec, [&](Operation& operation) {
    Json summary = Publish(identity, operation, options);
    // The graph is one tenant's, whichever asked.
    const std::vector<Uuid> tenants = PossibleTenants(*Connect(identity.log), identity.options);
    if (tenants.size() < 2) ResolvePersons(identity, tenants.empty() ? tenant : tenants.front());
    return summary;
  });
}

void PublishAfter(const Identity& identity, const std::string& trigger, const Uuid& tenant, bool force) {
  try {
    Sync(identity, {.force = force, .trigger = trigger, .tenant = tenant});
  } catch (const Error& error) {
    if (error.problem().kind == ErrorKind::kFailed) throw;
    Log("warning: the log was not published: " + error.problem().what + "; " + error.problem().fix);
  }
}

}  // namespace weft
