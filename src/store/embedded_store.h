// ClickHouse inside this process, through chDB.
#pragma once

#include <memory>
#include <string>

#include "store/store.h"

namespace weft {

enum class Stay : std::uint8_t { kShort, kLong };

// Creates the folder if need be. A process that stays long shares the store, and others then use it through that one.
// For one that stays a short while they wait as WaitForTurn does. A process can have one store open itself,
// and meanwhile its standard input reads as empty.
std::unique_ptr<Store> OpenEmbeddedStore(const std::string& path, Stay stay = Stay::kShort);

}  // namespace weft
