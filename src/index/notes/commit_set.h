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

  CommitSet(const NodeType& type, const Places& places, std::size_t most_bytes);

  // `sha` must be valid.
  void Add(PlaceIndex project, std::string_view sha, Use use, bool is_source, const CommitDetails* details);
  [[nodiscard]] Ids Families() const;

  // The rows that Blocks would give if nothing more were added.
  BlockSource Draft() { return Rows(true); }

  // Decides which Commits there are. Call it once, after the last Add and before the two below.
  std::vector<Exception> Resolve();
  [[nodiscard]] IdPairs FamiliesAndIds() const;
  // gl_commit's rows, in its sort order but for twins. Uses up the spellings.
  BlockSource Blocks() { return Rows(false); }

 private:
  struct Spelling;
  class Project;

  BlockSource Rows(bool draft);

  const NodeType& type_;
  const Places& places_;
  std::shared_ptr<Spool<Spelling>> spellings_;  // By project.
  TextSpool texts_;
  bool has_details_ = false;
};

}  // namespace weft
