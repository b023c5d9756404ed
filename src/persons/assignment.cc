#include "persons/assignment.h"

#include <algorithm>
#include <set>

namespace weft {
namespace {

constexpr std::string_view kMinted = "roster-mint";

using Members = std::vector<SeedAccount*>;

void Bind(const Members& members, const Uuid& person, std::string_view reason) {
  for (SeedAccount* member : members) {
    if (member->person == person) continue;
    member->person = person;
    member->reason = reason;
    member->rebound = true;
  }
}

// A person minted for want of an address yields to anyone else that the address names.
std::set<Uuid> BoundPersons(const Members& members, const Uuid& named) {
  std::set<Uuid> firm, minted;
  for (const SeedAccount* member : members) {
    if (!member->person.nil()) (member->reason == kMinted ? minted : firm).insert(member->person);
  }
  return !firm.empty() ? firm : !minted.empty() && !named.nil() ? std::set{named} : minted;
}

// Returns the counter that the members go to.
const char* AssignUnbound(const Members& members, const SeedGroup& group, const Uuid& named,
                          const std::string& roster) {
  const bool closed = std::ranges::all_of(members, &SeedAccount::closed),
             states_id = std::ranges::any_of(members, &SeedAccount::states_id);
  if (group.address.empty()) {
    if (members.front()->account.source != roster || !states_id) return "accounts_skipped_no_email";
    if (closed) return "accounts_skipped_closed";
    Bind(members, Uuid::New(), kMinted);
    return "accounts_minted_from_roster";
  }
  if (!named.nil()) {
    Bind(members, named, "auto-seed-link");
    return "accounts_linked_by_email";
  }
  if (closed || !states_id) return closed ? "accounts_skipped_closed" : "accounts_skipped_no_source_id";
  Bind(members, Uuid::New(), "");
  return "accounts_minted_new";
}

}  // namespace

std::map<std::string, std::uint64_t> SeedCounters() {
  std::map<std::string, std::uint64_t> counters;
  for (const char* name :
       {"accounts_read", "accounts_reused_known", "accounts_minted_from_roster", "accounts_minted_new",
        "accounts_linked_by_email", "accounts_skipped_no_email", "accounts_skipped_closed",
        "accounts_skipped_no_source_id", "known_binding_conflicts", "operator_settled_groups",
        "skipped_contested_email", "skipped_excluded", "observations_inserted"}) {
    counters[name] = 0;
  }
  return counters;
}

void Assign(SeedGroup& group, const std::string& roster_source, std::map<std::string, std::uint64_t>& counters) {
  counters["accounts_read"] += group.accounts.size();
  Members members;
  for (SeedAccount& account : group.accounts) {
    if (account.is_bot && !ByOperator(account.reason)) Bind({&account}, excluded_person, "auto-bot");
    if (account.person != excluded_person) members.push_back(&account);
  }
  counters["skipped_excluded"] += group.accounts.size() - members.size();
  if (members.empty()) return;
  const Uuid named = group.named == excluded_person ? Uuid() : group.named;
  const std::set<Uuid> persons = BoundPersons(members, named);
  if (persons.empty()) {
    counters[AssignUnbound(members, group, named, roster_source)] += members.size();
  } else if (persons.size() == 1) {
    Bind(members, *persons.begin(), "");
    counters["accounts_reused_known"] += members.size();
  } else {
    const bool settled =
        std::ranges::any_of(members, [](const SeedAccount* member) { return ByOperator(member->reason); });
    ++counters[settled ? "operator_settled_groups" : "known_binding_conflicts"];
    counters["skipped_contested_email"] += std::ranges::count(members, Uuid(), &SeedAccount::person);
  }
}

}  // namespace weft
