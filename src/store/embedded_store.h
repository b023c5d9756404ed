// ClickHouse inside this process, through chDB.
#pragma once

#include <memory>
#include <string>

#include "store/store.h"

namespace weft {

enum class Stay : std::uint8_t { kShort, kLong };

// Creates the folder if need be. With kLong, other processes use the store through this one; with kShort they wait as
// WaitForTurn does. A process can open one store, and its standard input reads as empty meanwhile.
std::unique_ptr<Store> OpenEmbeddedStore(const std::string& path, Stay stay = Stay::kShort);

}  // namespace weft
