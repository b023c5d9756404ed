// Turns system notes into supports, histories and unresolved references.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "index/indexer.h"
#include "index/notes/action_index.h"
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

  [[nodiscard]] const ActionSet& concerns() const { return concerns_; }
  // Looks up what they all name at once. Their noteables must be in the node index already.
  void Interpret(std::span<const SystemNote> notes);

 private:
  // A note that is parsed, and waits for the lookup. These two are made in place: a copy would stall the processor.
  struct Reading {
    const SystemNote& note;
    const Template* matched;
    Action action;
    bool author_is_actor;
    std::size_t references;  // How many of `references_` are its own.
    End owner;
  };

  struct Located {
    Located(Directory& directory, const Reading& reading, const ParsedNote& parsed, const Reference& named);

    Destination destination;
    Reference reference;
  };

  bool FindOwner(const SystemNote& note, End& owner) const;
  [[nodiscard]] const NodeType& TypeOf(const Reference& reference) const;
  [[nodiscard]] Evidence EvidenceOf(const Reading& reading) const;
  const EdgeType* EdgeTypeOf(Meaning meaning, const NodeType& owner, const NodeType& named);
  void Prepare(const SystemNote& note);
  void ReadActor(const Reading& reading, std::string_view kind);
  void ReadReference(const Reading& reading, const Located& located);
  void ReportUnresolved(const Reading& reading, const Located& located, std::string_view failure);
  void ReportOrphan(const SystemNote& note, const ParsedNote& parsed);
  void ReportWording(const End& owner, const SystemNote& note, Action action);

  const Pass& pass_;
  Directory& directory_;
  NodeIndex& nodes_;
  Derivation& out_;
  NoteDrift& drift_;
  const NodeType &commit_, &merge_request_, &work_item_, &user_;
  NoteParser parser_;
  ActionSet concerns_;
  std::vector<LinkType> link_of_template_;
  // Those found so far, by meaning, noteable and reference.
  std::array<std::array<std::array<const EdgeType*, 3>, 3>, 256> edge_types_{};
  std::vector<Reading> readings_;
  std::vector<Located> references_;
};

}  // namespace weft
