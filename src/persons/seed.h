// Gives the lake's accounts their persons: updates the inputs, appends what is new to the log, and publishes.
#pragma once

#include "persons/journal.h"

namespace weft {

// Returns the journal's summary. `force` lifts the guards.
Json Seed(const Identity& identity, bool force, const std::string& trigger = "cli");

// Seeds if the log is weft's own and there is anything new. A failure is logged, and stops nothing else.
void SeedIfNeeded(const Identity& identity);

// Seeds and corrections of one tenant take turns under it.
inline std::string SeedLock(const Uuid& tenant) { return "persons-seed:" + tenant.Text(); }

}  // namespace weft
