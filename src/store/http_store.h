// A ClickHouse server, over HTTP or HTTPS.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "store/store.h"

namespace weft {

struct ServerOptions {
  std::string url;
  std::string user;  // These two are used where the URL has none.
  std::string password;
  std::string ca_file;  // Replaces the system's certificate authorities.
  // After a silence this long the server is pinged, and has as long again to answer.
  std::chrono::milliseconds patience = std::chrono::seconds(30);
};

// Connects on first use.
std::unique_ptr<Store> OpenHttpStore(const ServerOptions& options);

}  // namespace weft
