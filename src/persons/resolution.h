// Who is who: gl_person, from the snapshot and the inputs, and the views that count activity by person through it.
#pragma once

#include "persons/identity.h"

namespace weft {

// Does nothing where there is no graph.
void ResolvePersons(const Identity& identity, const Uuid& tenant);

// The file persons/<name>.sql, for that tenant and that copy of the log.
Sql PersonsSql(const std::string& name, const Identity& identity, const Uuid& tenant,
               const std::string& copy = kSnapshot);

// Creates identity_inputs if need be.
void EnsureInputs(const Database& database);

}  // namespace weft
