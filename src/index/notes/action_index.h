// The action of each note, from the metadata table.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <map>
#include <string>
#include <vector>

#include "lake/reader.h"
#include "notes/actions.h"

namespace weft {

constexpr const char* kNotes = "siphon_notes";
constexpr const char* kNoteMetadata = "siphon_system_note_metadata";

// A byte a note, in pages of neighbouring ids. The engine's join of the same two tables takes many times as long.
class ActionIndex {
 public:
  // `notes` is null for all.
  void Load(LakeReader& lake, const Ids* notes);

  // A block at a time, so that the cache misses overlap.
  void Look(const Column& notes, std::size_t rows, std::vector<Action>& actions) const;

  // How many notes have each action that weft does not know.
  [[nodiscard]] const std::map<std::string, std::uint64_t>& unknown() const { return unknown_; }

 private:
  static constexpr int kPageBits = 4;
  static constexpr Id kPageMask = (1 << kPageBits) - 1;

  struct Page {
    Page() { actions.fill(kNoAction); }
    std::array<Action, kPageMask + 1> actions;
  };

  absl::flat_hash_map<Id, Page> pages_;
  std::map<std::string, std::uint64_t> unknown_;
};

}  // namespace weft
