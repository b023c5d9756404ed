// A small made-up organisation, to try weft on.
#pragma once

#include <string>

#include "store/store.h"

namespace weft {

struct Demo {
  std::size_t projects = 0;
  std::string issue;  // References to items with much to show.
  std::string merge_request;
};

// Always writes the same rows. Refuses a lake or graph that holds real projects.
Demo LoadDemo(const Database& lake, const Database& graph);

}  // namespace weft
