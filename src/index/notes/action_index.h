// The action of each note, from the metadata table.
#pragma once

#include <array>
#include <map>
#include <string>

#include "base/id_map.h"
#include "index/options.h"
#include "lake/reader.h"
#include "notes/actions.h"

namespace weft {

constexpr const char* kNotes = "siphon_notes";
constexpr const char* kNoteMetadata = "siphon_system_note_metadata";

using ActionSet = std::array<bool, kNoAction + 1>;

// Those whose notes can give a row.
ActionSet ActionsThatMatter(const NoteOptions& options);

// A byte a note. The engine's join of the same two tables takes many times as long.
class ActionIndex {
 public:
  // `notes` is null for all.
  void Load(LakeReader& lake, const Ids* notes);

  [[nodiscard]] Action Of(Id note) const { return actions_.Find(note); }
  // A condition on the notes' table that spares sending most of those whose action is not wanted.
  [[nodiscard]] Sql Sieve(const ActionSet& wanted) const;

  // How many notes have each action that weft does not know.
  [[nodiscard]] const std::map<std::string, std::uint64_t>& unknown() const { return unknown_; }

 private:
  IdMap<Action, kNoAction> actions_;
  std::map<std::string, std::uint64_t> unknown_;
};

}  // namespace weft
