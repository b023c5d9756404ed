// The tables of the persons log.
#pragma once

#include "persons/identity.h"

namespace weft {

// Creates the tables that are missing, and grants the bootstrap admin once.
void MigrateLog(const LogAddress& address, const PersonsOptions& options);

// A SQLite log is made on first use.
std::unique_ptr<LogConnection> OpenLog(const Identity& identity);

}  // namespace weft
