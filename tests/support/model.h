// What the graph should hold for one World, worked out the slow and plain way from the manual.
// It shares no code with the indexer, and knows only the wordings that Activity draws.
#pragma once

#include <string>
#include <vector>

#include "support/world.h"

namespace weft {

// A node is "path Type id", and an edge "path KIND Type id Type id link,types". A Commit's id is "project@sha".
std::vector<std::string> ModelGraph(const World& world);

}  // namespace weft
