// Persons with their accounts and activity, and the addresses that are nobody's yet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/store.h"

namespace weft {

struct PersonCard {
  std::string id, name;
  std::vector<std::string> users, addresses;  // Users as references.
  bool excluded = false;
  bool looks_like_bot = false;
  std::int64_t commits = 0;
};

// Most commits first. With `user`, only that user's.
std::vector<PersonCard> ListPersons(const Database& graph, std::optional<Id> user = std::nullopt);

struct UnclaimedAddress {
  std::string address;
  std::vector<std::string> names;
  std::int64_t commits = 0;
  Micros last_commit = 0;
  std::string suggestion;  // A user with such a name, or "bot". It is never applied.
};

// Most commits first.
std::vector<UnclaimedAddress> ListUnclaimed(const Database& graph);

struct Coverage {
  std::string source;
  std::int64_t rows = 0, unresolved = 0, excluded = 0;
};

// Empty before the first publish.
std::vector<Coverage> ReadCoverage(const Database& identity);

}  // namespace weft
