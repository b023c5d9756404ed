// The list of commits in an "added N commits" note.
#pragma once

#include <string_view>
#include <vector>

#include "notes/reference.h"

namespace weft {

// `text` is what follows "commit" in the header. Appends each commit that the push added, and skips ranges and
// commits that the target branch had. Returns false, having appended nothing, if the header does not end there.
bool ReadCommitList(std::string_view text, std::vector<Reference>& commits);

}  // namespace weft
