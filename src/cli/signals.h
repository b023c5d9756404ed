// SIGTERM and SIGINT as a request to stop.
#pragma once

#include <stop_token>

namespace weft {

// A second signal ends the process at once.
std::stop_token StopOnSignal();

}  // namespace weft
