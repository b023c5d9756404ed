#include "persons/seed.h"

#include "base/error.h"
#include "base/log.h"
#include "persons/appender.h"
#include "persons/assignment.h"
#include "persons/inputs.h"
#include "persons/log_copy.h"
#include "persons/log_schema.h"
#include "persons/resolution.h"
#include "persons/sync.h"
#include "persons/tenants.h"
#include "store/block_writer.h"
#include "store/paused_merges.h"
#include "store/staging.h"

namespace weft {
namespace {

constexpr const char* kType = "persons-seed";
constexpr std::size_t kRowsPerBlock = 8192;

Uuid UuidAt(const Row& row, std::size_t column) { return Uuid::Parse(row.View(column)).value_or(Uuid()); }

// It changes whenever the tenant's inputs do, and is 0 while there are none.
std::int64_t InputsMark(const Database& database, const Uuid& tenant) {
  return database.store.SelectInt(
      {"SELECT toInt64(sum(cityHash64(unique_key, _version)) % 1000000000000000) FROM {} FINAL WHERE insight_tenant_id "
       "= {}",
       {database.Table(kInputs), UuidSql(tenant)}});
}

void CheckGuards(const Identity& identity, LogConnection& log, const Uuid& tenant) {
  const auto refuse = [](const char* what, const char* fix) {
    throw Error({.what = what, .fix = fix, .kind = ErrorKind::kRefused});
  };
  if (InputsMark(identity.database, tenant) == 0)
    refuse("the no-inputs guard refused: the lake has no users", "import a project first, or repeat with --force");
  if (log.SelectText("SELECT 1 FROM persons LIMIT 1") &&
      !log.SelectText(
          {"SELECT 1 FROM persons WHERE insight_tenant_id = {} LIMIT 1", {LogConnection::Literal(tenant)}})) {
    refuse("the tenant guard refused: the log has rows only for other tenants",
           "check persons.tenant_default_id, or repeat with --force");
  }
}

// The engine groups the accounts and finds what the log lacks, so only one group is in memory at a time.
class Seeding {
 public:
  Seeding(const Identity& identity, const Uuid& tenant, Operation& operation, std::string copy)
      : identity_(identity), tenant_(tenant), operation_(operation), copy_(std::move(copy)) {}

  Json Run(LogConnection& log) {
    AssignAll();
    Appender appender(log, tenant_);
    identity_.database.store.ForEachRow(SelectNewObservations(), [&](const Row& row) {
      if (row.index == 0) operation_.Continue();
      appender.Add(
          {row.Text(1), UuidAt(row, 2), row.Text(3), row.Text(4), UuidAt(row, 0), Uuid(), row.Text(5), row.Int(6)});
    });
    operation_.Confirm();
    counters_["observations_inserted"] = appender.Commit();
    return counters_;
  }

 private:
  void AssignAll() {
    SeedGroup group;
    identity_.database.store.ForEachRow(PersonsSql("seed_accounts", identity_, tenant_, copy_), [&](const Row& row) {
      if (row.View(3).empty() || row.View(3) != group.address)
        Close(std::exchange(group, {row.Text(3), UuidAt(row, 10)}));
      group.accounts.push_back({{row.Text(0), UuidAt(row, 1), row.Text(2)},
                                row.Int(4) != 0,
                                row.Int(5) != 0,
                                row.Int(6) != 0,
                                UuidAt(row, 7),
                                row.Text(8),
                                row.Int(9)});
    });
    Close(std::move(group));
    assigned_.Add(block_.Take());
  }

  void Close(SeedGroup group) {
    Assign(group, identity_.options.roster_source_type, counters_);
    for (const SeedAccount& member : group.accounts) {
      // An account that the log cannot hold would get a new person each time.
      if (member.person.nil() ||
          !Fits({.source = member.account.source, .value_type = "id", .value = member.account.id}))
        continue;
      block_[0].Add(member.account.source);
      block_[1].AddUuid(member.account.source_id.bytes.data());
      block_[2].Add(member.account.id);
      block_[3].AddUuid(member.person.bytes.data());
      block_[4].Add(member.rebound ? member.reason : "");
      block_[5].Add(member.rebound ? member.bound_at + 1 : 0);
    }
    if (block_.rows() < kRowsPerBlock) return;
    operation_.Continue();
    assigned_.Add(block_.Take());
  }

  // A binding only where it changes, and after the one it replaces; any other value unless that person has it as new.
  Sql SelectNewObservations() {
    return {R"(WITH inputs AS (
                 SELECT assigned.*, value_type, toValidUTF8(ifNull(value, '')) AS given, operation_type, 1000 * toUnixTimestamp64Milli(_synced_at) AS at
                 FROM (SELECT * FROM {0} FINAL WHERE insight_tenant_id = {3}) AS input JOIN {1} AS assigned
                 ON source = insight_source_type AND source_id = insight_source_id AND account = trimBoth(source_account_id))
               SELECT toString(person), source, toString(source_id), value_type, given, why, at FROM (
                 SELECT person, source, source_id, 'id' AS value_type, account AS given, why, greatest(max(at), not_before) AS at FROM inputs
                 WHERE not_before != 0 GROUP BY person, source, source_id, account, why, not_before
                 UNION ALL
                 SELECT person, source, source_id, value_type, given, why, at FROM inputs
                 LEFT JOIN (SELECT person_id AS person, insight_source_type AS source, insight_source_id AS source_id, value_type,
                                   ifNull(value_effective, '') AS given, max(toUnixTimestamp64Micro(created_at)) AS logged
                            FROM {2} WHERE insight_tenant_id = {3} GROUP BY ALL) AS log USING (person, source, source_id, value_type, given)
                 WHERE operation_type = 'UPSERT' AND value_type NOT IN ('id', 'account_kind') AND given != '' AND person != {4} AND logged < at GROUP BY ALL
               ) ORDER BY person, source, source_id, value_type, at, given)",
            {identity_.database.Table(kInputs), assigned_.Rows(), identity_.database.Table(copy_), UuidSql(tenant_),
             UuidSql(excluded_person)}};
  }

  const Identity& identity_;
  Uuid tenant_;
  Operation& operation_;
  std::string copy_;
  std::map<std::string, std::uint64_t> counters_ = SeedCounters();
  BlockWriter block_{{{"source", "String"},
                      {"source_id", "UUID"},
                      {"account", "String"},
                      {"person", "UUID"},
                      {"why", "String"},
                      {"not_before", "Int64"}}};
  Staging assigned_{identity_.database, block_.columns()};
};

}  // namespace

Json Seed(const Identity& identity, bool force, const std::string& trigger) {
  const Uuid tenant = ChooseTenant(*OpenLog(identity), identity.options, true);
  const OperationSpec spec{.type = kType,
                           .lock = SeedLock(tenant),
                           .wait = std::chrono::seconds(15),
                           .deadline = identity.options.seed_deadline,
                           .tenant = tenant,
                           .request = {{"trigger", trigger}, {"mode", "link-by-email"}, {"force", force}}};
  return Operation::Run(identity, spec, [&](Operation& operation) {
    const PausedMerges room(identity.database.store);
    const std::unique_ptr<LogConnection> log = Connect(identity.log);
    if (!force) RequireOwnSnapshot(identity.database, *log);
    PrepareSnapshot(identity.database);
    UpdateInputs(identity, tenant);
    if (!force) CheckGuards(identity, *log, tenant);
    const std::int64_t inputs = InputsMark(identity.database, tenant);
    // A copy of its own, since the snapshot can be behind, or be swapped meanwhile.
    const LogCopy copy(identity.database, *log, operation);
    Json summary = Seeding(identity, tenant, operation, copy.name()).Run(*log);
    summary["inputs_fingerprint"] = inputs;
    // Forcing a seed is no reason to publish an empty log.
    PublishAfter(identity, "seed", tenant, force && FingerprintOfLog(*log).rows > 0);
    return summary;
  });
}

void SeedIfNeeded(const Identity& identity) try {
  const std::unique_ptr<LogConnection> log = OpenLog(identity);
  if (!OwnLogId(*log)) return;
  RequireOwnSnapshot(identity.database, *log);
  const Uuid tenant = ChooseTenant(*log, identity.options, true);
  UpdateInputs(identity, tenant);
  const std::int64_t inputs = InputsMark(identity.database, tenant);
  if (inputs == 0) return;
  const Json last = ReadJournal(*log, {.type = kType, .tenant = tenant, .status = "completed", .limit = 1});
  const bool seeded = !last.empty() && last[0].value("/summary/inputs_fingerprint"_json_pointer, Json()) == inputs;
  if (!seeded) return static_cast<void>(Seed(identity, false, "automatic"));
  PrepareSnapshot(identity.database);
  const bool published =
      FingerprintOfCopy(identity.database.store, identity.database.Table(kSnapshot)) == FingerprintOfLog(*log);
  published ? ResolvePersons(identity, tenant) : PublishAfter(identity, "automatic", tenant);
} catch (const Error& error) {
  LogFailure("seeding persons", error);
}

}  // namespace weft
