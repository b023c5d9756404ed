// What must hold of a server, its user and its database before weft changes anything there. Each throws with the fix.
#pragma once

#include "sources/postgres/catalog.h"

namespace weft {

void RequireReplicable(Postgres& postgres);
// It must have tables of the database that it is given as.
void RequireGitLab(Postgres& postgres, const std::string& database);
void RequireReadable(Postgres& postgres, const std::vector<SourceTable>& tables);

}  // namespace weft
