// Runs a few independent jobs at once.
#pragma once

#include <functional>
#include <vector>

namespace weft {

// Returns when all have ended, then rethrows the first failure. At most `width` run at a time.
void RunTogether(const std::vector<std::function<void()>>& jobs, std::size_t width = 4);

}  // namespace weft
