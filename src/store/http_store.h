// A ClickHouse server, over HTTP or HTTPS.
#pragma once

#include <memory>
#include <string>

#include "store/store.h"

namespace weft {

struct ServerOptions {
  std::string url;
  std::string user;  // These two are used where the URL has none.
  std::string password;
  std::string ca_file;  // Replaces the system's certificate authorities.
};

// Connects on first use.
std::unique_ptr<Store> OpenHttpStore(const ServerOptions& options);

}  // namespace weft
