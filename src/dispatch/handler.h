// Carries out one request.
#pragma once

#include "dispatch/requests.h"
#include "dispatch/service.h"

namespace weft {

// Returns whether there is surely more to do at once. Of several pipelines each is tried, and then the first failure is
// thrown.
bool Handle(const Service& service, const Request& request, const std::stop_token& stop);

}  // namespace weft
