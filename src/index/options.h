// What a pass covers, and how it reads notes.
#pragma once

#include <cstdint>
#include <map>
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
  std::int64_t lookup_batch_size = 250'000;  // How many notes wait for one lookup. Changes no result.
};

// How a pipeline's whole load is cut up. Changes no result.
struct Paging {
  std::int64_t batch_size = 10'000'000;  // About how many lake rows a range has.
  std::int64_t partitions = 1;           // The fewest ranges.
};

enum class Depth : std::uint8_t {
  kFollow,   // Go on from the checkpoints.
  kRebuild,  // Derive everything again, and write the difference.
  kVerify,   // The same, but report the difference and write nothing.
  kAudit,    // Derive the next range of a round that covers everything in time, and write the difference.
};

enum class Role : std::uint8_t {
  kCommand,  // Has the graph to itself, and does all that there is to do.
  kSteward,  // Has the graph to itself, and leaves large loads to workers.
  kWorker,   // Has one pipeline, or one part of a large load, for a short while.
};

class Ontology;

struct IndexOptions {
  std::vector<std::string> only;  // Pipelines; empty for all.
  std::optional<Id> root;         // One top-level namespace.
  Depth depth = Depth::kFollow;
  Role role = Role::kCommand;
  std::optional<std::size_t> part;  // A worker's, of the load of `root`.
  std::optional<Micros> since;      // Follow changes from this time, if the checkpoints are later.
  Micros overlap = 2 * kMinute;     // How long after its watermark a row may become visible.
  Micros grace = 30 * kDay;         // How long a disabled namespace stays in the graph.
  NoteOptions notes;
  std::map<std::string, Paging> paging;  // By pipeline.
  const Ontology* ontology = nullptr;    // Null for the built-in one.
};

}  // namespace weft
