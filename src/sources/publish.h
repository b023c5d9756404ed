// Puts whole projects in the lake.
#pragma once

#include <cstdint>
#include <vector>

#include "sources/project_load.h"
#include "sources/registry.h"

namespace weft {

// Makes the lake hold exactly these rows for these projects, which `registry` has admitted.
// Returns the number of versions written. After a crash, publishing the same again finishes the job.
std::uint64_t Publish(const Database& lake, Registry& registry, std::vector<ProjectLoad>& projects);

// Empties a lake that holds the demo, and its graph.
void RemoveDemo(const Database& lake, const Database& graph);

}  // namespace weft
