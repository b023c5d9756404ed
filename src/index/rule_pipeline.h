// Runs a pipeline that the ontology declares in full. Its rows never leave the engine.
#pragma once

#include <cstdint>

#include "index/changes.h"
#include "index/pass.h"

namespace weft {

// Both return the number of rows written, and are safe to repeat after a crash.
std::uint64_t RebuildByRules(const Pass& pass, const Pipeline& pipeline, const Ids& roots);
std::uint64_t UpdateByRules(const Pass& pass, const Pipeline& pipeline, const Ids& roots, Changes& changes);

}  // namespace weft
