#include "index/notes/choice.h"

#include "index/notes/unresolved.h"

namespace weft {
namespace {

// Clocks and imports blur a time by less than this.
constexpr Micros kReuseMargin = kDay;

}  // namespace

Choice Choose(const NodeIndex& nodes, const NodeType& type, const Reference& reference, const Destination& destination,
              Micros time) {
  if (destination.places.empty()) {
    if (destination.not_enabled) return {.failure = reason::kNotEnabled};
    return {.failure = destination.in_group ? reason::kMissingGroup : reason::kMissingProject};
  }
  if (reference.kind == RefKind::kCommit) return {.failure = destination.places.size() == 1 ? "" : reason::kAmbiguous};
  Choice choice{.failure = reason::kMissingItem};
  for (const PlaceIndex place : destination.places) {
    const Node* node = nodes.Find(type, place, reference.iid);
    if (node == nullptr) continue;
    const bool too_new = !reference.path.empty() && time > 0 && node->created_at > time + kReuseMargin;
    if (node->shares_iid || (choice.item != nullptr && !too_new)) return {.failure = reason::kAmbiguous};
    if (choice.item == nullptr) choice = too_new ? Choice{.failure = reason::kPathReused} : Choice{node};
  }
  return choice;
}

}  // namespace weft
