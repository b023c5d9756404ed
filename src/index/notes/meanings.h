// What a parsed note says of the graph, for the indexer and for whoever explains its edges.
#pragma once

#include "index/notes/directory.h"
#include "notes/parser.h"

namespace weft {

// The kind of edge that a reference in such a note gives.
inline std::string_view ReferenceKindOf(Meaning meaning) {
  using enum Meaning;
  switch (meaning) {
    case kMention:
    case kJoins:
    case kLeaves:
      return "MENTIONS";
    case kRelates:
    case kBlocks:
    case kBlockedBy:
    case kUnrelates:
      return "RELATED_TO";
    case kAddsCommits:
      return "ADDS_COMMIT";
    case kCloses:
      return "CLOSES";
    case kSetsAutoMerge:
      return "MERGED_AT_COMMIT";
    default:
      return "";
  }
}

// The kind of edge that its author gives.
inline std::string_view ActorKindOf(Meaning meaning) {
  if (meaning == Meaning::kCloses) return "CLOSED";
  if (meaning == Meaning::kReopens) return "REOPENED";
  return meaning == Meaning::kMerges ? "MERGED" : "";
}

// Where one of its references can lie, if it was written at `time` in `home`.
inline Destination DestinationIn(Directory& directory, PlaceIndex home, const ParsedNote& parsed,
                                 const Reference& reference, Micros time) {
  const PathStyle style = parsed.matched->style;
  if (style == PathStyle::kSecondGroup && reference.path.find('/') == std::string_view::npos) {
    const Destination group = directory.Resolve(home, parsed.references.back(), time, false);
    if (group.places.size() != 1) return {.in_group = true};
    home = group.places.front();
  }
  return directory.Resolve(home, reference, time, style == PathStyle::kAbsolute);
}

}  // namespace weft
