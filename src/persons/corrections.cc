#include "persons/corrections.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "persons/appender.h"
#include "persons/assignment.h"
#include "persons/log_schema.h"
#include "persons/resolution.h"
#include "persons/seed.h"
#include "persons/sync.h"

namespace weft {
namespace {

Sql InputsOf(const Uuid& tenant, const SourceAccount& account) {
  return {"(insight_tenant_id = {} AND insight_source_type = {} AND insight_source_id = {} AND source_account_id = {})",
          {UuidSql(tenant), Sql::Value(account.source), UuidSql(account.source_id), Sql::Value(account.id)}};
}

}  // namespace

Corrector::Corrector(const Identity& identity, const Uuid& tenant, const Uuid& author, std::string comment)
    : identity_(identity), log_(OpenLog(identity)), tenant_(tenant), author_(author), comment_(std::move(comment)) {}

// MariaDB's collation folds case and accents, so the bytes are compared afterwards.
Corrector::Bound Corrector::Current(const SourceAccount& account) {
  Bound bound;
  log_->ForEach(
      {"SELECT value_id, insight_source_type, person_id, reason, created_at FROM persons WHERE insight_tenant_id = {} "
       "AND value_type = 'id' "
       "AND value_id = {} AND insight_source_id = {} ORDER BY created_at, id",
       {LogConnection::Literal(tenant_), log_->Literal(account.id), LogConnection::Literal(account.source_id)}},
      [&](const Cells& cells) {
        if (cells[0] != account.id || cells[1] != account.source) return;
        bound = {Uuid::FromBytes(cells[2].value_or("")), ByOperator(cells[3].value_or("")),
                 ParseLogTime(cells[4].value_or("")).value_or(0)};
      });
  return bound;
}

std::vector<SourceAccount> Corrector::AccountsOf(const Uuid& person) {
  std::set<SourceAccount> ever;
  log_->ForEach({"SELECT insight_source_type, insight_source_id, value_id FROM persons WHERE insight_tenant_id = {} "
                 "AND person_id = {} AND value_type = 'id'",
                 {LogConnection::Literal(tenant_), LogConnection::Literal(person)}},
                [&](const Cells& cells) {
                  ever.insert({std::string(cells[0].value_or("")), Uuid::FromBytes(cells[1].value_or("")),
                               std::string(cells[2].value_or(""))});
                });
  std::erase_if(ever, [&](const SourceAccount& account) { return PersonOf(account) != person; });
  return {ever.begin(), ever.end()};
}

void Corrector::RequirePerson(const Uuid& person) {
  if (person == excluded_person)
    throw BadCorrection(false, "the excluded person cannot be named; exclude an account instead");
  const Sql select("SELECT 1 FROM persons WHERE insight_tenant_id = {} AND person_id = {} LIMIT 1",
                   {LogConnection::Literal(tenant_), LogConnection::Literal(person)});
  if (!log_->SelectText(select)) throw BadCorrection(true, "the log has no person " + person.Text());
}

void Corrector::RequireAccount(const SourceAccount& account) {
  if (!PersonOf(account).nil()) return;
  EnsureInputs(identity_.database);
  if (identity_.database.store.SelectInt(
          {"SELECT count() FROM {} WHERE {}", {identity_.database.Table(kInputs), InputsOf(tenant_, account)}}) > 0)
    return;
  throw BadCorrection(true, "no account " + account.id + " of " + account.source + " is known");
}

OperationSpec Corrector::SpecFor(const Json& request) const {
  return {.type = "identity-correction",
          .lock = SeedLock(tenant_),
          .wait = std::chrono::seconds(15),
          .deadline = identity_.options.seed_deadline,
          .tenant = tenant_,
          .author = author_,
          .request = request};
}

Json Corrector::Apply(const std::string& verb, const std::vector<AccountBinding>& bindings,
                      const std::function<void()>& recheck) {
  const std::string reason = "operator-" + verb;
  std::set<SourceAccount> accounts;
  std::set<Uuid> persons;
  Json items = Json::array();
  for (const auto& [account, person] : bindings) {
    if (!accounts.insert(account).second) throw BadCorrection(false, "the account " + account.id + " is named twice");
    if (account.id.empty() || Trim(account.id) != account.id || account.source.empty() ||
        !Fits({.source = account.source, .value_type = "id", .value = account.id})) {
      throw BadCorrection(
          false, "an account's id must have 1 to 320 characters and no space around them, and its source 1 to 30");
    }
    persons.insert(person);
    items.push_back({{"source", account.source}, {"source_id", account.source_id.Text()}, {"account_id", account.id}});
  }
  RequireOwnSnapshot(identity_.database, *log_);
  const Json request = {{"verb", reason},
                        {"target_person_id", persons.size() == 1 ? Json(persons.begin()->Text()) : Json()},
                        {"comment", comment_.empty() ? Json() : Json(comment_)},
                        {"accounts", items}};
  Json reply = Operation::Run(identity_, SpecFor(request), [&](Operation& operation) {
    if (recheck) recheck();
    Appender appender(*log_, tenant_);
    const Micros now = log_->Now();
    for (std::size_t i = 0; i < bindings.size(); ++i) {
      const auto& [account, person] = bindings[i];
      const Bound current = Current(account);
      const bool decided = current.person == person && current.by_operator;
      items[i]["outcome"] = decided ? "already_decided" : "applied";
      if (!decided)
        appender.Add({account.source, account.source_id, "id", account.id, person, author_, reason,
                      std::max(now, current.at + 1)});
    }
    operation.Confirm();
    const std::uint64_t applied = appender.Commit();
    return Json{{"applied", applied}, {"already_decided", bindings.size() - applied}, {"refused", 0}};
  });
  PublishAfter(identity_, "correction", tenant_);
  reply.erase("refused");
  reply["items"] = items;
  return reply;
}

Json Corrector::Bind(const std::vector<AccountBinding>& bindings, const std::vector<Uuid>& new_persons) {
  for (const AccountBinding& binding : bindings) {
    if (std::ranges::count(new_persons, binding.person) == 0) RequirePerson(binding.person);
  }
  return Apply("bind", bindings);
}

Json Corrector::Merge(const Uuid& source, const Uuid& target) {
  if (source == target) throw BadCorrection(false, "the two are the same person");
  for (const Uuid& person : {source, target}) RequirePerson(person);
  std::vector<AccountBinding> bindings;
  const std::vector<SourceAccount> accounts = AccountsOf(source);
  for (const SourceAccount& account : accounts) bindings.push_back({account, target});
  return Apply("merge", bindings, [&] {
    if (AccountsOf(source) == accounts) return;
    throw Error({.what = "that person's accounts changed while the merge waited",
                 .state = "nothing was changed",
                 .fix = "see whether it is still right, and repeat it",
                 .kind = ErrorKind::kBusy});
  });
}

Json Corrector::Detach(const SourceAccount& account) {
  RequireAccount(account);
  const Uuid person = Uuid::New();
  Json reply = Apply("detach", {{account, person}});
  reply["new_person_id"] = person.Text();
  return reply;
}

Json Corrector::Exclude(const std::vector<SourceAccount>& accounts) {
  std::vector<AccountBinding> bindings;
  for (const SourceAccount& account : accounts) {
    RequireAccount(account);
    bindings.push_back({account, excluded_person});
  }
  return Apply("exclude", bindings);
}

// HEX compares the bytes, which MariaDB's collation does not.
Sql Corrector::BindingsOf(const SourceAccount& account) const {
  return {
      "value_type = 'id' AND value_id = {0} AND HEX(value_id) = HEX({0}) AND insight_source_type = {1} AND "
      "insight_source_id = {2}",
      {log_->Literal(account.id), log_->Literal(account.source), LogConnection::Literal(account.source_id)}};
}

// Whoever had an account for a while was given its names and addresses. A seed restores any that are also their own.
void Corrector::EraseValues(const Sql& inputs, const std::set<Uuid>& holders) {
  std::vector<Sql> values, persons;
  identity_.database.store.ForEachRow(
      {"SELECT DISTINCT insight_source_type, value_type, toValidUTF8(ifNull(value, '')) FROM {} WHERE value_type != "
       "'id' AND {}",
       {identity_.database.Table(kInputs), inputs}},
      [&](const Row& row) {
        values.push_back({"insight_source_type = {} AND value_type = {} AND HEX(value_effective) = HEX({})",
                          {log_->Literal(row.View(0)), log_->Literal(row.View(1)), log_->Literal(row.View(2))}});
      });
  for (const Uuid& holder : holders) persons.push_back({"person_id = {}", {LogConnection::Literal(holder)}});
  log_->Execute({"DELETE FROM persons WHERE insight_tenant_id = {} AND {} AND {}",
                 {LogConnection::Literal(tenant_), Sql::Any(persons), Sql::Any(values)}});
}

// The person's own rows go last, so that an erasure cut short can be repeated.
void Corrector::Erase(const Uuid& person) {
  RequirePerson(person);
  RequireOwnSnapshot(identity_.database, *log_);
  Operation::Run(identity_, SpecFor({{"verb", "operator-erase"}}), [&](Operation& /*operation*/) {
    std::vector<Sql> inputs, persons = {LogConnection::Literal(person)},
                             mentions = {{"request_json LIKE '%{}%'", {person.Text()}}};
    const std::vector<SourceAccount> accounts = AccountsOf(person);
    std::set<Uuid> former;
    for (const SourceAccount& account : accounts) {
      inputs.push_back(InputsOf(tenant_, account));
      mentions.push_back({"INSTR(request_json, {}) > 0", {log_->Literal(R"("account_id":)" + JsonString(account.id))}});
      log_->ForEach({"SELECT person_id FROM persons WHERE insight_tenant_id = {} AND {}",
                     {LogConnection::Literal(tenant_), BindingsOf(account)}},
                    [&](const Cells& cells) { former.insert(Uuid::FromBytes(cells[0].value_or(""))); });
    }
    // A person who was merged into this one still has the rows from before.
    for (const Uuid& earlier : former) {
      if (earlier != excluded_person && AccountsOf(earlier).empty()) persons.push_back(LogConnection::Literal(earlier));
    }
    EnsureInputs(identity_.database);
    former.erase(person);
    EraseValues(Sql::Any(inputs), former);
    identity_.database.store.Execute({"ALTER TABLE {} DELETE WHERE {} SETTINGS mutations_sync = 1",
                                      {identity_.database.Table(kInputs), Sql::Any(inputs)}});
    std::vector<Sql> rows = {{"person_id IN ({})", {Sql::Join(persons, ", ")}}};
    log_->Execute({"DELETE FROM person_roles WHERE insight_tenant_id = {} AND {}",
                   {LogConnection::Literal(tenant_), rows.front()}});
    for (const SourceAccount& account : accounts) rows.push_back(BindingsOf(account));
    log_->Execute({"DELETE FROM operations WHERE insight_tenant_id = {} AND {}",
                   {LogConnection::Literal(tenant_), Sql::Any(mentions)}});
    log_->Execute(
        {"DELETE FROM persons WHERE insight_tenant_id = {} AND {}", {LogConnection::Literal(tenant_), Sql::Any(rows)}});
    return Json{{"accounts", accounts.size()}};
  });
  PublishAfter(identity_, "correction", tenant_, true);
}

}  // namespace weft
