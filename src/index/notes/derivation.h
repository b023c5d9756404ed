// Everything that the SystemNote pipeline derives for a set of owners, before it is compared with what is stored.
//
// Commits and RELATED_TO edges depend on several owners' rows. So after the owners themselves, a partial derivation
// hears *witnesses*: other owners that share a family of commits or a relation with them. A witness adds evidence about
// those and nothing else.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "index/notes/commit_set.h"
#include "index/notes/edge_list.h"
#include "index/notes/histories.h"
#include "index/notes/node_index.h"
#include "index/notes/unresolved.h"
#include "ontology/extraction.h"

namespace weft {

// A node that exists, or a spelling of a commit in a project that exists.
struct End {
  End() = default;
  End(const NodeType& of, const Node& found) : type(&of), node(found) {}
  End(const NodeType& commit, PlaceIndex project, std::string_view spelling)
      : type(&commit), node{.place = project}, sha(spelling) {}

  const NodeType* type = nullptr;
  Node node;
  std::string_view sha;
};

// The note or row that says so.
struct Evidence {
  Id note = 0;
  Micros at = 0;
  LinkType link = 0;
  const CommitDetails* details = nullptr;
};

class Derivation {
 public:
  // `owners` is null where every owner is derived, and must outlive this. Each of the large lists keeps `most_bytes`
  // in memory, and the rest in a file.
  Derivation(const Pass& pass, const Pipeline& pipeline, const NodeSets* owners, std::size_t most_bytes);

  // Null if the ontology has no such edge.
  [[nodiscard]] const EdgeType* FindType(std::string_view kind, const NodeType& from, const NodeType& to) const;
  [[nodiscard]] bool IsDerived(const NodeType& type, Id id) const;

  void AddSupport(const EdgeType& type, const End& owner, const End& other, const Evidence& evidence);
  void AddNotedCommit(const End& commit);
  // Fills in the owner and the evidence.
  void AddUnresolved(const End& owner, const Evidence& evidence, Unresolved reference);
  Histories& histories() { return histories_; }
  void CountNote(Id note) { highest_note_ = std::max(highest_note_, note); }
  [[nodiscard]] Id highest_note() const { return highest_note_; }

  // Ends what the owners say. From here on, only evidence about `families` and about the owners' relations counts.
  void HearWitnesses(Ids families) { witnessed_ = std::move(families); }
  [[nodiscard]] bool hearing_witnesses() const { return witnessed_.has_value(); }
  // Call it once, after everything is added.
  void Finish();

  // The families that have a note on one of their commits.
  [[nodiscard]] Ids NotedFamilies() const { return ToIds(noted_families_); }
  EdgeList& edges() { return edges_; }
  CommitSet& commits() { return commits_; }
  UnresolvedList& unresolved() { return unresolved_; }
  BlockSource EndedRelationBlocks();

 private:
  [[nodiscard]] Id IdOf(const End& end) const;
  void Spell(const End& commit, CommitSet::Use use, bool is_source, const CommitDetails* details);
  void ReportUnfitting(const CommitSet::Exception& spelling, const EdgeList::Support& support);
  void Correct(std::vector<CommitSet::Exception> exceptions);

  const Pass& pass_;
  const Pipeline& pipeline_;
  const NodeSets* owners_;
  const NodeType& commit_type_;
  std::optional<Ids> witnessed_;
  EdgeList edges_;
  CommitSet commits_;
  Histories histories_;
  Id highest_note_ = 0;
  UnresolvedList unresolved_;
  std::vector<Histories::Pair> ended_;
  std::vector<Id> noted_families_;
};

}  // namespace weft
