// Turns one system note into supports, histories and unresolved references.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "index/indexer.h"
#include "index/notes/derivation.h"
#include "index/notes/directory.h"
#include "notes/parser.h"

namespace weft {

struct SystemNote {
  Id id = 0;
  Action action = kNoAction;
  const NodeType* noteable_type = nullptr;
  bool on_legacy_epic = false;
  Id noteable_id = 0;
  Id place = 0;
  Id author = 0;
  Micros at = 0;
  std::string_view commit_sha;
  std::string_view body;
};

class Interpreter {
 public:
  Interpreter(const Pass& pass, const NoteOptions& options, Directory& directory, NodeIndex& nodes, Derivation& out,
              NoteDrift& drift);

  // Whether a note with this action can matter. Cheaper than the two below.
  [[nodiscard]] bool Concerns(Action action) const { return concerns_[action]; }
  // Tells the node index what Interpret will look up. The noteable must be in it already.
  void Want(const SystemNote& note);
  void Interpret(const SystemNote& note);

 private:
  struct Reading {
    const SystemNote& note;
    const ParsedNote& parsed;
    const End& owner;
    Evidence evidence;
  };

  [[nodiscard]] std::optional<End> OwnerOf(const SystemNote& note) const;
  [[nodiscard]] const NodeType& TypeOf(const Reference& reference) const;
  Destination DestinationOf(const Reading& reading, const Reference& reference);
  std::optional<End> Resolve(const Reading& reading, const Reference& reference, std::string_view kind);
  void ReadActor(const Reading& reading, std::string_view kind);
  void ReadReference(const Reading& reading, const Reference& reference);
  void ReportOrphan(const SystemNote& note, const ParsedNote& parsed);
  void ReportWording(const End& owner, const SystemNote& note, Action action);

  const Pass& pass_;
  Directory& directory_;
  NodeIndex& nodes_;
  Derivation& out_;
  NoteDrift& drift_;
  const NodeType &commit_, &merge_request_, &work_item_, &user_;
  NoteParser parser_;
  std::array<bool, kNoAction + 1> concerns_{};
  std::vector<LinkType> link_of_template_;
};

}  // namespace weft
