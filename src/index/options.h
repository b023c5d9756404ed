// What a pass covers, and how it reads notes.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/ids.h"
#include "base/time.h"

namespace weft {

// Where a note's action comes from.
enum class NoteMode : std::uint8_t {
  kAuto,      // Its metadata row if it has one, else its body.
  kMetadata,  // Its metadata row; a note without one is skipped.
  kBody,      // Its body; metadata is not read.
};

struct NoteOptions {
  bool enabled = true;
  NoteMode mode = NoteMode::kAuto;
  std::set<std::string> actions_off;
  // These three trade memory for queries, and change no result.
  std::int64_t batch_size = 10'000'000;      // About how many notes are derived at once.
  std::int64_t partitions = 1;               // A first load is cut into at least this many ranges.
  std::int64_t lookup_batch_size = 250'000;  // How many references wait for one lookup.
};

struct IndexOptions {
  std::vector<std::string> only;  // Pipelines; empty for all.
  std::optional<Id> root;         // One top-level namespace.
  Micros overlap = 2 * kMinute;   // How long after its watermark a row may become visible.
  NoteOptions notes;
};

}  // namespace weft
