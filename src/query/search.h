// Finds nodes by the words of their titles.
#pragma once

#include "query/nodes.h"

namespace weft {

struct SearchRequest {
  std::string text;
  std::vector<std::string> types;  // Empty for those that people give titles.
  std::string within;              // A traversal path, or empty.
  std::uint64_t limit = 20;
};

// Those that have every word, in any letter case: whole titles first, then the phrase, then by type and newest first.
std::vector<NodeCard> Search(NodeReader& nodes, const SearchRequest& request);

}  // namespace weft
