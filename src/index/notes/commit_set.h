// Spellings of SHAs, and the Commits that they add up to. ontology/commit_id.h says what families and twins are.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/notes/edge_list.h"

namespace weft {

struct CommitDetails {
  std::string title, author_name, author_email;
  Micros authored_at = 0;

  auto operator<=>(const CommitDetails&) const = default;
};

class CommitSet {
 public:
  // The end of a support that a spelling stands at, if any.
  struct Use {
    Id note = 0;
    EdgeList::Position support;
  };

  // A used spelling that is not simply the Commit of its first eight digits.
  struct Exception {
    Use use;
    bool is_source = false;
    PlaceIndex project = kNoPlace;
    std::string sha;
    Id commit = 0;  // 0 if it fits none, or several.
    bool ambiguous = false;
  };

  CommitSet(const NodeType& type, const Places& places)
      : type_(type), places_(places), by_place_(places.all().size()) {}

  // `sha` must be valid.
  void Add(PlaceIndex project, std::string_view sha, Use use, bool is_source, const CommitDetails* details);
  [[nodiscard]] Ids Families() const;

  // Decides which Commits there are. Call it once, after the last Add and before the two below.
  std::vector<Exception> Resolve();
  [[nodiscard]] IdPairs FamiliesAndIds() const;
  // gl_commit's rows, in its sort order but for twins.
  BlockSource Blocks();

 private:
  struct Spelling {
    std::uint32_t prefix = 0;
    std::uint32_t text = 0;     // Where it starts in texts_, if it has over eight digits.
    std::uint32_t details = 0;  // In details_.
    std::uint8_t digits = 0;
    bool is_source = false;
    bool is_commit = false;  // Once resolved: it stands for a Commit, as its longest spelling.
    bool is_twin = false;
    Use use;
  };

  [[nodiscard]] std::string TextOf(const Spelling& spelling) const;
  [[nodiscard]] std::string_view LongText(const Spelling& s) const { return {texts_.data() + s.text, s.digits}; }
  [[nodiscard]] bool Begins(const Spelling& shorter, const Spelling& longer) const;
  [[nodiscard]] Id IdOf(PlaceIndex project, const Spelling& commit) const;
  void ResolveProject(PlaceIndex project, std::vector<Exception>& exceptions);
  void ResolveFamily(PlaceIndex project, std::span<Spelling> family, std::vector<Exception>& exceptions);

  const NodeType& type_;
  const Places& places_;
  std::vector<std::vector<Spelling>> by_place_;
  std::string texts_;
  std::vector<CommitDetails> details_ = {{}};
};

}  // namespace weft
