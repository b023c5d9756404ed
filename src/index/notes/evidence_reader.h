// Reads what the lake says about a set of owners into a Derivation: their system notes, and the rows that the
// ontology's rules name.
#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "index/notes/action_index.h"
#include "index/notes/interpreter.h"

namespace weft {

constexpr const char* kUnresolvedClosings = "weft_unresolved_closings";

class EvidenceReader {
 public:
  EvidenceReader(const Pass& pass, const Pipeline& pipeline, const NoteOptions& options, Directory& directory,
                 Derivation& out, NoteDrift& drift);

  // `owners` is null for all, which loads every node at once instead of looking each up.
  // A Commit owner is given as its family.
  void Read(const NodeSets* owners);

 private:
  struct RuleRow {
    const EdgeRule* rule = nullptr;
    Id owner = 0;
    Id other = 0;
    std::string sha;
    Evidence evidence;
    CommitDetails details;
  };

  RowFilter Prepare(ActionIndex& actions);
  void ReadNotes(const RowFilter& notes, const ActionIndex& actions);
  void ReadRule(const EdgeRule& rule);
  void ReadUnresolvedClosings();
  void Keep(SystemNote& note);
  void Take(RuleRow row);
  void Apply(const RuleRow& row);
  void Flush();

  const Pass& pass_;
  const Pipeline& pipeline_;
  const NoteOptions& options_;

  Derivation& out_;
  NoteDrift& drift_;
  NodeIndex nodes_;
  Interpreter interpreter_;
  const NodeSets* owners_ = nullptr;

  std::mutex mutex_;  // Notes and rules are read at once, and taken in turn.
  // What waits for the next lookup.
  std::vector<SystemNote> waiting_notes_;
  std::deque<std::string> waiting_texts_;
  std::vector<RuleRow> waiting_rows_;
};

// The owners of the rows of `notes`, a table with siphon_notes' columns.
NodeSets OwnersOfNotes(const Pass& pass, const Sql& notes);

// For a note on a commit, that commit's family.
Sql FamilyOfNote(const Pass& pass);

// A condition on siphon_notes.
Sql NotesIn(const Pass& pass, const Ids& places);

}  // namespace weft
