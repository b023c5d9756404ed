// Cuts a whole load into ranges of places, in the lake's sort order. A cursor is the path where the next one starts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/options.h"
#include "index/pass.h"
#include "ontology/extraction.h"

namespace weft {

struct Range {
  Ids roots;
  Ids places;
  // A condition on traversal_path. Ranges leave no gaps, so they also cover paths that no place has now.
  Sql paths;
  Filing filing;            // As it is now. A row that arrives under another path is the next pass's.
  bool everything = false;  // It has all places of all enabled roots.
  std::int64_t rows = 0;
  std::string next_path;  // Where the next range starts; empty for the last.
  Id unfinished = 0;      // The root that goes on there, if any.
};

// The paths from `start` up to `end`. Either can be empty, for no bound.
struct Stretch {
  std::string start, end;
};

// A place weighs as much as its rows of `by`, and is never cut.
class Ranges {
 public:
  Ranges(const Pass& pass, const NodeType& by, const Paging& paging, bool fits_in_one)
      : pass_(pass), by_(by), paging_(paging), fits_in_one_(fits_in_one && paging.partitions == 1) {}

  std::vector<Range> Cover(const Ids& roots, const Stretch& stretch = {});
  // For those of `roots` that are too large for one worker: the paths where their second and later parts start.
  std::map<Id, std::vector<std::string>> SplitLarge(const Ids& roots);

 private:
  const std::vector<std::int64_t>& Weights();
  std::vector<Range> Cut(const Ids& roots, const Stretch& stretch, const Paging& paging);

  const Pass& pass_;
  const NodeType& by_;
  Paging paging_;
  bool fits_in_one_;
  std::vector<std::int64_t> weights_;
  std::multimap<PlaceIndex, std::string> filed_under_;
};

}  // namespace weft
