// What the graph holds of the SystemNote pipeline: which owners its rows tie together, and which rows are an owner's.
// That decides which owners are read; what is derived comes from the lake.
//
// In every NodeSets here, a Commit is given as its family.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <utility>
#include <vector>

#include "index/pass.h"
#include "ontology/extraction.h"

namespace weft {

class StoredRows {
 public:
  struct Tie {
    const NodeType* type = nullptr;
    Id owner = 0;
    Id family = 0;
  };

  StoredRows(const Pass& pass, const Pipeline& pipeline) : pass_(pass), pipeline_(pipeline) {}

  // A twin's id does not show its family, so these must know every twin that is stored, or about to be.
  void LoadTwins();
  // Returns whether any was new.
  bool LearnTwins(const IdPairs& families_and_ids);
  // An edge to a twin that was not stored gives that twin's own key. Adds the family of each such key that is known
  // now.
  [[nodiscard]] NodeSets WithFamilies(NodeSets owners) const;
  // Adds the own key of each twin in those families.
  [[nodiscard]] NodeSets WithTwins(NodeSets owners) const;

  struct Named {
    Ids families;
    IdPairs relations;  // Ended ones too. The lower id comes first.
    std::unique_ptr<StoredKeys> edges;
  };

  [[nodiscard]] Named NamedBy(const NodeSets& owners) const;
  // The owners whose rows name one of these nodes.
  [[nodiscard]] NodeSets Naming(const NodeSets& ends) const;
  [[nodiscard]] std::vector<Tie> EdgesTo(const Ids& families) const;
  [[nodiscard]] std::vector<Tie> UnresolvedTo(const Ids& families) const;
  // The owners of the unresolved references that meet `condition`.
  [[nodiscard]] NodeSets Waiting(const Sql& condition) const;
  // The owners of all rows that meet `paths`, a condition on traversal_path.
  [[nodiscard]] NodeSets OwnersUnder(const Sql& paths) const;
  struct Found {
    IdPairs families_and_ids;
    std::unique_ptr<StoredKeys> keys;
  };

  // `condition` is on the sort key.
  [[nodiscard]] Found Commits(const Sql& condition) const;
  // The families that have stored Commits, and not exactly those of `draft`.
  [[nodiscard]] Ids Contested(const Found& stored, const BlockSource& draft) const;

  // Conditions for the rows that a derivation of `owners` decides; null for all of them.
  [[nodiscard]] Sql EdgesOf(const NodeSets* owners) const;
  [[nodiscard]] Sql UnresolvedOf(const NodeSets* owners) const;
  [[nodiscard]] Sql EndedOf(const NodeSets* owners) const;
  [[nodiscard]] Sql CommitsOf(const Ids& families) const;

 private:
  using Matchers = std::map<const NodeType*, std::function<Sql(const Sql&)>>;
  using EdgeVisitor = std::function<void(const EdgeType& type, Id owner, Id other)>;

  [[nodiscard]] Ids WithTwins(const NodeType& type, const Ids& keys) const;
  [[nodiscard]] Matchers MatchersOf(const NodeSets& nodes) const;
  [[nodiscard]] Id KeyOf(const NodeType& type, Id id) const;
  [[nodiscard]] Sql EdgesTouching(const NodeSets& nodes, bool as_owner) const;
  void VisitEdge(const Row& row, const EdgeVisitor& visit) const;
  void ForEachEdge(const Sql& condition, const EdgeVisitor& visit) const;
  void ForEachUnresolved(const Sql& key_condition, const Sql& condition,
                         const std::function<void(const Tie&)>& visit) const;
  [[nodiscard]] IdPairs Ended(const Sql& condition) const;
  void AddEnded(const Sql& condition, NodeSets& items) const;

  const Pass& pass_;
  const Pipeline& pipeline_;
  absl::flat_hash_map<Id, Id> family_of_twin_;
};

// Both ends of each.
Ids EndsOf(const IdPairs& pairs);

}  // namespace weft
