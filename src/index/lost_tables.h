// Lake tables that were dropped, emptied or hidden. Their rows went without a tombstone, and come back with no news.
#pragma once

#include <vector>

#include "index/jobs.h"

namespace weft {

// Fills in each job's `lost`, from the tables that a pass has seen rows in, and records those that are new.
void FindLostTables(std::vector<Job>& jobs, const LakeReader& lake, const Database& graph);

}  // namespace weft
