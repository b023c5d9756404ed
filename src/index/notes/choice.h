// Picks the one thing that a reference means among the places that its path can lead to.
#pragma once

#include <string_view>

#include "index/notes/directory.h"
#include "index/notes/node_index.h"

namespace weft {

struct Choice {
  const Node* item = nullptr;  // Null for a commit, which needs only its project.
  std::string_view failure;    // One of `reason`, or empty.
};

// `time` is when the reference was written, or 0.
Choice Choose(const NodeIndex& nodes, const NodeType& type, const Reference& reference, const Destination& destination,
              Micros time);

}  // namespace weft
