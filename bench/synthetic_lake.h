// A made-up lake in Siphon's shape, written by the engine itself.
#pragma once

#include <cstdint>

#include "store/store.h"

namespace weft {

// Of the system notes, 22% mention an item, 6% a commit, 14% add commits, and the rest name nothing.
// There is a work item and a merge request for every 12 notes, and a project for every 280 of each.
// Three merge requests in ten have a row that says they close an issue.
void FillSyntheticLake(const Database& lake, std::int64_t notes);

// Adds the notes after the first `before`, now, to a lake that was filled with `size`.
void AddSyntheticNotes(const Database& lake, std::int64_t size, std::int64_t before, std::int64_t count);

// Adds a comment for every four system notes, to a lake that was filled with `size`.
void AddSyntheticComments(const Database& lake, std::int64_t size);

}  // namespace weft
