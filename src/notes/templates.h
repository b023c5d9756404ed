// Every wording of a system note that weft understands, and what it means.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace weft {

// N is the item that the note sits on, and R a reference in it.
enum class Meaning : std::uint8_t {
  kNothing,      // Understood, and gives no edge.
  kMention,      // R MENTIONS N.
  kJoins,        // R MENTIONS N as its parent or child.
  kLeaves,       // R is N's parent or child no more.
  kRelates,      // N and R are related.
  kBlocks,       // N blocks R.
  kBlockedBy,    // R blocks N.
  kUnrelates,    // Ends any of those three.
  kAddsCommits,  // N ADDS_COMMIT R.
  kCloses,       // The author CLOSED N, and R CLOSES N.
  kReopens,      // The author REOPENED N.
  kMerges,       // The author MERGED N.
  kSetsAutoMerge,
  kCancelsAutoMerge,
};

// What a path of one segment is relative to.
enum class PathStyle : std::uint8_t {
  kOrdinary,     // The note's project or group.
  kAbsolute,     // Nothing: it is a top-level group.
  kSecondGroup,  // The group of the note's second reference.
};

// A pattern is literal text with these slots, and must cover the whole body:
//   {ref}      a reference                  {list}    one or more, as "a, b, and c"
//   {aside}    a reference that gives no edge
//   {text}     any text on one line         {noun }   such text and a space, or nothing
//   {n}        a number                     {commits} any plural s, and the list of a push
struct Template {
  std::string_view action;
  std::string_view pattern;
  Meaning meaning = Meaning::kNothing;
  std::string_view link_type;
  PathStyle style = PathStyle::kOrdinary;
};

// The first that matches wins.
std::span<const Template> Templates();

}  // namespace weft
