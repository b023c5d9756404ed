// Facts for which the order of notes decides: links between items, parents and children, and automatic merges.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "index/notes/node_index.h"
#include "notes/templates.h"

namespace weft {

class Histories {
 public:
  using Pair = std::pair<Node, Node>;  // Source, target.

  // Orders notes: by time, then by id.
  struct When {
    Micros at = 0;
    Id note = 0;

    auto operator<=>(const When&) const = default;
  };

  struct Relation {
    Pair ends;
    std::string link_type;  // Empty for a pair whose latest note unlinks it.
    Micros at = 0;
  };

  struct AutoMerge {
    Node merge_request;
    When when;
    std::string sha;
  };

  // A relate or unrelate note on `item`.
  void AddRelationNote(const Node& item, const Node& other, Meaning meaning, When when);
  // A live row of the links table, which outranks notes.
  void AddLink(const Node& source, const Node& target, bool blocks, Micros at);
  // Supports for RELATED_TO; several can be for one edge.
  std::vector<Relation> Relations(const Places& places);
  // The ends of every relation heard of, the lower id first.
  [[nodiscard]] IdPairs RelatedPairs() const;

  // `other` became, or stopped being, the `role` of `item`.
  void AddKinshipNote(const Node& item, const Node& other, std::string_view role, bool ends, When when);
  // Supports for MENTIONS.
  std::vector<Relation> Kinships();

  // A note that sets an automatic merge at `sha`; or with no SHA, one that cancels it or adds commits.
  void AddMergeNote(const Node& merge_request, std::string_view sha, When when);
  // The request's own columns name its merge commit.
  void AddMergeCommit(const Node& merge_request) { AddMergeNote(merge_request, "", {INT64_MAX, 0}); }
  // The heads that stand in for a merge commit. Forgets the merge notes so far.
  std::vector<AutoMerge> TakeAutoMerges();

 private:
  enum class Says : std::uint8_t { kUnrelated, kRelated, kBlocks };

  struct RelationEvent {
    Pair ends;  // From the blocker, if it says that.
    Says says = Says::kUnrelated;
    bool from_table = false;
    When when;
  };

  struct KinshipEvent {
    Pair ends;
    std::string_view role;
    bool ended = false;
    When when;
  };

  static void Decide(std::span<const RelationEvent> events, std::vector<Relation>& relations);

  std::vector<RelationEvent> relation_events_;
  std::vector<KinshipEvent> kinship_events_;
  absl::flat_hash_map<Id, When> last_merge_note_;
  std::vector<AutoMerge> auto_merges_;
};

}  // namespace weft
