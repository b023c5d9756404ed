// The tables of the persons log, and what a log says of itself.
#pragma once

#include "persons/identity.h"

namespace weft {

// Creates the tables that are missing, and grants the bootstrap admin once.
void MigrateLog(const LogAddress& address, const PersonsOptions& options);

// A SQLite log is made on first use.
std::unique_ptr<LogConnection> OpenLog(const Identity& identity);

// Set only in a log whose `persons` table weft created.
std::optional<Uuid> OwnLogId(LogConnection& log);

// The configured tenant, or else up to two of the log's.
std::vector<Uuid> PossibleTenants(LogConnection& log, const PersonsOptions& options);
// The configured tenant, or else the log's only one. With `may_start`, an empty log of weft's own has its id as one.
Uuid ChooseTenant(LogConnection& log, const PersonsOptions& options, bool may_start);

bool IsAdmin(LogConnection& log, const Uuid& tenant, const Uuid& person);

}  // namespace weft
