// Where persons are kept, and the names that the log gives to things.
#pragma once

#include <stop_token>
#include <string>

#include "persons/log_connection.h"
#include "store/store.h"

namespace weft {

// Bots and other accounts that are nobody are bound to this person.
inline const Uuid excluded_person = Uuid::FromBytes(std::string(16, '\xFF'));

constexpr const char* kUserSource = "gitlab";
constexpr const char* kAddressSource = "gitlab-commit-email";
// A store holds one instance. Logs hold this, so it must never change.
constexpr const char* kGitLabSourceId = "77656674-0000-8000-8000-000000000001";

constexpr const char* kSnapshot = "identity_persons";
constexpr const char* kInputs = "identity_inputs";

struct SourceAccount {
  std::string source;
  Uuid source_id;
  std::string id;

  auto operator<=>(const SourceAccount&) const = default;
};

struct PersonsOptions {
  std::string tenant_default_id;
  std::string bootstrap_admin_person_id;
  std::string roster_source_type = kUserSource;
  Micros sync_deadline = 5 * kMinute, seed_deadline = 10 * kMinute;
  Micros journal_retention = 90 * kDay;
};

struct Identity {
  LogAddress log;
  Database database;  // In the graph's store.
  Database lake, graph;
  PersonsOptions options;
  std::stop_token stop;
};

// The one way to compare addresses. It runs in the engine, for every address from anywhere.
inline Sql NormalAddress(const Sql& text) {
  return {R"(lowerUTF8(replaceRegexpAll(toValidUTF8(ifNull({}, '')), '^[\\s\\pZ]+|[\\s\\pZ]+$', '')))", {text}};
}

inline Sql UuidSql(const Uuid& uuid) { return {"toUUID('{}')", {uuid.Text()}}; }

}  // namespace weft
