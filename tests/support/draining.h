// A service's cycles, run in step so that a test knows when they have ended.
#pragma once

#include <string>
#include <vector>

#include "index/backlog.h"

namespace weft {

// One cycle, whose requests run three at a time. Returns their subjects, and throws the first failure.
std::vector<std::string> RunCycle(const Database& lake, const Database& graph, IndexOptions options,
                                  const Periods& periods = {});

// Until one has nothing to do. Returns all their subjects.
std::vector<std::string> Drain(const Database& lake, const Database& graph, const IndexOptions& options);

}  // namespace weft
