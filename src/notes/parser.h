// A system note's body in, its meaning and references out.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "notes/actions.h"
#include "notes/reference.h"
#include "notes/templates.h"

namespace weft {

struct ParsedNote {
  const Template* matched = nullptr;  // Null if no template covers the body.
  Action action = kNoAction;          // The template's.
  std::span<const Reference> references;
  std::size_t linked = 0;       // How many of them, from the first, can give an edge.
  bool author_is_actor = true;  // False if an import put someone else's name under the note.
};

// Takes time linear in the body, and allocates only to hold a longer list than any before. One thread at a time.
class NoteParser {
 public:
  NoteParser();

  // Tries the templates of `action`, or all of them for kNoAction.
  // The result points into `body` and this parser, and lasts until the next call.
  ParsedNote Parse(Action action, std::string_view body) {
    return candidates_[action].empty() ? ParsedNote() : Match(action, body);
  }

 private:
  enum class Slot : std::uint8_t { kEnd, kReference, kList, kText, kNoun, kNumber, kCommits };

  // Literal text, then a slot.
  struct Step {
    std::string_view literal;
    Slot slot = Slot::kEnd;
  };

  struct Compiled {
    const Template* source = nullptr;
    Action action = kNoAction;
    char initial = 0;  // Matches in either case; the steps start after it.
    std::vector<Step> steps;
    std::size_t asides = 0;
  };

  static Compiled Compile(const Template& source);
  ParsedNote Match(Action action, std::string_view body);
  bool MatchSteps(const Step* step, std::size_t at);
  bool MatchText(const Step* next, std::size_t at);
  bool MatchNoun(const Step* next, std::size_t at);
  bool TakeReference(std::size_t& at);
  bool TakeList(std::size_t& at);
  bool Take(std::string_view literal, std::size_t& at) const;

  std::vector<std::vector<Compiled>> candidates_;  // By action.
  std::string_view body_;
  std::vector<Reference> references_;
};

}  // namespace weft
