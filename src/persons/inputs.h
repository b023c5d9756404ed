// What the lake knows of accounts and commit authors, as rows of identity_inputs.
#pragma once

#include "persons/identity.h"

namespace weft {

// Adds what is new. It removes nothing, since an address that an account once had still counts.
void UpdateInputs(const Identity& identity, const Uuid& tenant);

}  // namespace weft
