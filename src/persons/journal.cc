#include "persons/journal.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/log.h"

namespace weft {
namespace {

constexpr std::chrono::seconds kConfirmEvery(5);
// A driver's own text can quote data, so it never enters the journal.
constexpr const char* kSeeTheLog = "the operation failed; the log of the process that ran it says why";

// Holding the lock shows that no earlier run of this type is alive. A sync's lock covers every tenant.
void Sweep(LogConnection& log, const OperationSpec& spec, Micros retention) try {
  const Micros now = log.Now();
  const bool by_tenant = spec.lock.find(':') != std::string::npos;
  const Sql own("operation_type = '{}' AND {}",
                {spec.type, by_tenant ? Sql("insight_tenant_id = {}", {LogConnection::Literal(spec.tenant)}) : "1"});
  log.Execute(
      {"UPDATE operations SET status = 'failed', error_message = 'its process ended without a result', completed_at = "
       "{} "
       "WHERE status IN ('queued', 'running') AND {}",
       {LogConnection::TimeLiteral(now), own}});
  log.Execute(
      {"DELETE FROM operations WHERE started_at < {} AND {}", {LogConnection::TimeLiteral(now - retention), own}});
} catch (const Error& error) {
  LogFailure("sweeping the journal", error);
}

// On a new connection, since the failure may have been the old one's. What was done stays done if this fails.
void Close(const Identity& identity, const Uuid& id, const Json& summary, const std::optional<std::string>& error) try {
  const std::unique_ptr<LogConnection> log = Connect(identity.log);
  log->Execute(
      {"UPDATE operations SET status = '{}', summary_json = {}, error_message = {}, completed_at = {} WHERE "
       "operation_id = {}",
       {error ? "failed" : "completed", error ? "NULL" : log->Literal(summary.dump()), log->Literal(error),
        LogConnection::TimeLiteral(log->Now()), LogConnection::Literal(id)}});
} catch (const Error& failure) {
  LogFailure("closing the journal's row", failure);
}

Json TimeOf(std::optional<std::string_view> text) {
  const std::optional<Micros> time = ParseLogTime(text.value_or(""));
  return time ? Json(FormatLogTime(*time)) : Json();
}

Json JsonOf(std::optional<std::string_view> text) {
  const Json parsed = Json::parse(text.value_or("null"), nullptr, false);
  return parsed.is_discarded() ? Json() : parsed;
}

}  // namespace

Operation::Operation(const Identity& identity, const OperationSpec& spec)
    : identity_(identity), spec_(spec), lock_(Connect(identity.log)) {
  if (!lock_->Lock(spec.lock, spec.wait)) {
    throw Error({.what = "another operation holds the lock " + spec.lock,
                 .fix = "let it end, then run this one again",
                 .kind = ErrorKind::kBusy});
  }
  began_ = confirmed_ = Clock::now();
}

Json Operation::Run(const Identity& identity, const OperationSpec& spec, const std::function<Json(Operation&)>& work) {
  Operation operation(identity, spec);
  const Uuid id = Uuid::New();
  {
    const std::unique_ptr<LogConnection> log = Connect(identity.log);
    Sweep(*log, spec, identity.options.journal_retention);
    log->Execute(
        {"INSERT INTO operations (operation_id, operation_type, status, insight_tenant_id, author_person_id, "
         "request_json, started_at) "
         "VALUES ({}, '{}', 'queued', {}, {}, {}, {})",
         {LogConnection::Literal(id), spec.type, LogConnection::Literal(spec.tenant),
          LogConnection::Literal(spec.author),
          log->Literal(spec.request.dump(-1, ' ', false, Json::error_handler_t::replace)),
          LogConnection::TimeLiteral(log->Now())}});
    log->Execute({"UPDATE operations SET status = 'running' WHERE operation_id = {}", {LogConnection::Literal(id)}});
  }
  try {
    Json summary = work(operation);
    Close(identity, id, summary, std::nullopt);
    return summary;
  } catch (const Error& error) {
    const Problem& problem = error.problem();
    Close(identity, id, {}, problem.kind == ErrorKind::kRefused ? problem.what + "; " + problem.fix : kSeeTheLog);
    throw;
  }
}

void Operation::Continue() {
  if (identity_.stop.stop_requested()) throw Error({.what = "stopped by a signal", .fix = "run the command again"});
  if (Clock::now() - began_ > std::chrono::microseconds(spec_.deadline)) {
    throw Error({.what = fmt::format("{} took over {} s", spec_.type, spec_.deadline / kSecond),
                 .fix = "raise persons.sync_deadline_seconds or persons.seed_deadline_seconds"});
  }
  if (Clock::now() - confirmed_ > kConfirmEvery) Confirm();
}

void Operation::Confirm() {
  confirmed_ = Clock::now();
  Continue();
  Problem lost{.what = "lost the lock " + spec_.lock, .fix = "run the command again"};
  try {
    if (lock_->HoldsLock(spec_.lock)) return;
  } catch (const Error& error) {
    lost.cause = error.problem().cause;
  }
  throw Error(lost);
}

Json ReadJournal(LogConnection& log, const JournalFilter& filter) {
  std::vector<Sql> conditions = {
      {"operation_type = '{}' AND insight_tenant_id = {}", {filter.type, LogConnection::Literal(filter.tenant)}}};
  if (filter.id) conditions.push_back({"operation_id = {}", {LogConnection::Literal(*filter.id)}});
  for (const char* status : {"queued", "running", "completed", "failed"}) {
    if (filter.status == status) conditions.push_back({"status = '{}'", {status}});
  }
  Json items = Json::array();
  log.ForEach({"SELECT operation_id, status, author_person_id, request_json, summary_json, error_message, started_at, "
               "completed_at "
               "FROM operations WHERE {} ORDER BY started_at DESC, operation_id DESC LIMIT {}",
               {Sql::All(conditions), std::clamp<std::int64_t>(filter.limit, 1, 500)}},
              [&](const Cells& cells) {
                const auto uuid = [&](std::size_t i) { return Uuid::FromBytes(cells[i].value_or("")).Text(); };
                const std::optional<std::string_view> error = cells[5];
                items.push_back({{"operation_id", uuid(0)},
                                 {"operation_type", filter.type},
                                 {"status", cells[1].value_or("")},
                                 {"insight_tenant_id", filter.tenant.Text()},
                                 {"author_person_id", uuid(2)},
                                 {"request", JsonOf(cells[3])},
                                 {"summary", JsonOf(cells[4])},
                                 {"error_message", error ? Json(*error) : Json()},
                                 {"started_at", TimeOf(cells[6])},
                                 {"completed_at", TimeOf(cells[7])}});
              });
  return items;
}

}  // namespace weft
