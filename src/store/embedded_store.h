// ClickHouse inside this process, through chDB.
#pragma once

#include <memory>
#include <string>

#include "store/store.h"

namespace weft {

// A process can have one open at a time. While it is open, standard input reads as empty.
std::unique_ptr<Store> OpenEmbeddedStore(const std::string& folder);

}  // namespace weft
