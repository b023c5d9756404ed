// Cuts a whole load into ranges of places, in the lake's sort order. A cursor is the path where the next one starts.
#pragma once

#include <string>
#include <vector>

#include "index/options.h"
#include "index/pass.h"

namespace weft {

struct Range {
  Ids roots;
  Ids places;
  // A condition on traversal_path. Ranges leave no gaps, so they also cover paths that no place has now.
  Sql paths;
  bool everything = false;  // It has all places of all enabled roots.
  // The root that goes on in the next range, if any, and where.
  Id unfinished = 0;
  std::string next_path;
};

// Covers `roots` from the path `start` on. A place weighs as much as its rows of `by`, and is never cut.
std::vector<Range> CutRanges(const Pass& pass, const Ids& roots, const std::string& start, const NodeType& by,
                             const Paging& paging);

}  // namespace weft
