// /live, /ready and /metrics. They tell nothing of the graph's contents, and need no token.
#pragma once

#include "http/server.h"

namespace weft {

// Each check throws if its component cannot be used.
void AddProbes(HttpServer& server, std::map<std::string, std::function<void()>> checks);

}  // namespace weft
