// Whose persons log it is, and who administers it.
#pragma once

#include "persons/identity.h"

namespace weft {

// Set only in a log whose `persons` table weft created.
std::optional<Uuid> OwnLogId(LogConnection& log);

// The configured tenant, or else up to two of the log's.
std::vector<Uuid> PossibleTenants(LogConnection& log, const PersonsOptions& options);
// The configured tenant, or else the log's only one. With `may_start`, an empty log of weft's own has its id as one.
Uuid ChooseTenant(LogConnection& log, const PersonsOptions& options, bool may_start);

bool IsAdmin(LogConnection& log, const Uuid& tenant, const Uuid& person);
// Makes the role, and grants it to the configured person once: a grant that was revoked stays so.
void BootstrapAdmin(LogConnection& log, const PersonsOptions& options);

}  // namespace weft
