// Decides whose each account of a group is. A group is the accounts with one address, or one account with none.
#pragma once

#include <map>
#include <vector>

#include "persons/identity.h"

namespace weft {

struct SeedAccount {
  SourceAccount account;
  bool closed = false, states_id = false, is_bot = false;
  Uuid person;  // Nil if it is unbound.
  std::string reason;
  Micros bound_at = 0;
  bool rebound = false;  // Assign changed its person.
};

struct SeedGroup {
  std::string address;
  Uuid named;  // Whom the log's newest row with that address names; nil if none does.
  std::vector<SeedAccount> accounts;
};

// Every counter of a seed's summary, at 0.
std::map<std::string, std::uint64_t> SeedCounters();

void Assign(SeedGroup& group, const std::string& roster_source, std::map<std::string, std::uint64_t>& counters);

inline bool ByOperator(std::string_view reason) { return reason.starts_with("operator-"); }

}  // namespace weft
