// An operator's word on whose an account is. Each only appends bindings, is journalled, and is published at once.
#pragma once

#include <set>
#include <stdexcept>

#include "persons/journal.h"

namespace weft {

// A correction that names what does not exist, or asks for what cannot be. Nothing was changed.
struct BadCorrection : std::runtime_error {
  BadCorrection(bool missing, const std::string& cause) : std::runtime_error(cause), not_found(missing) {}

  bool not_found;
};

struct AccountBinding {
  SourceAccount account;
  Uuid person;
};

// Each returns {applied, already_decided, items}, and Detach also new_person_id.
class Corrector {
 public:
  Corrector(const Identity& identity, const Uuid& tenant, const Uuid& author, std::string comment = "");

  // `new_persons` are those that need not exist yet.
  Json Bind(const std::vector<AccountBinding>& bindings, const std::vector<Uuid>& new_persons = {});
  Json Merge(const Uuid& source, const Uuid& target);
  Json Detach(const SourceAccount& account);
  Json Exclude(const std::vector<SourceAccount>& accounts);

  // The one exception to appending: removes the person and their accounts from the log, the journal and the inputs.
  void Erase(const Uuid& person);

  // Nil if it is unbound.
  Uuid PersonOf(const SourceAccount& account) { return Current(account).person; }

 private:
  struct Bound {
    Uuid person;
    bool by_operator = false;
    Micros at = 0;
  };

  Bound Current(const SourceAccount& account);
  std::vector<SourceAccount> AccountsOf(const Uuid& person);
  void RequirePerson(const Uuid& person);
  void RequireAccount(const SourceAccount& account);
  // `recheck` runs once the lock is held.
  Json Apply(const std::string& verb, const std::vector<AccountBinding>& bindings,
             const std::function<void()>& recheck = nullptr);
  [[nodiscard]] Sql BindingsOf(const SourceAccount& account) const;
  void EraseValues(const Sql& inputs, const std::set<Uuid>& holders);
  [[nodiscard]] OperationSpec SpecFor(const Json& request) const;

  const Identity& identity_;
  std::unique_ptr<LogConnection> log_;
  Uuid tenant_, author_;
  std::string comment_;
};

}  // namespace weft
