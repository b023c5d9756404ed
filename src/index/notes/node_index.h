// The nodes that exist, by id and by number within a place.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "index/pass.h"

namespace weft {

struct Node {
  Id id = 0;
  Micros created_at = 0;
  PlaceIndex place = kNoPlace;  // kNoPlace for a global node.
  std::int32_t iid = 0;
  bool merged = false;
  bool shares_iid = false;  // Another node of its type and place has the same iid.
};

// Either holds every node of the types it is asked about (LoadAll), or what was wanted before the last Fetch.
// Pointers last until the next Fetch.
class NodeIndex {
 public:
  explicit NodeIndex(const Pass& pass) : pass_(pass), types_(pass.ontology.nodes().size()) {}

  // Different types can load at the same time.
  void LoadAll(const NodeType& type);

  void Want(const NodeType& type, Id id) { types_[type.rank].wanted_ids.push_back(id); }
  void Want(const NodeType& type, PlaceIndex place, std::int32_t iid) {
    types_[type.rank].wanted_iids.push_back(IidKey(place, iid));
  }
  void Fetch();

  [[nodiscard]] const Node* Find(const NodeType& type, Id id) const {
    return types_[type.rank].Find(types_[type.rank].by_id, id);
  }
  [[nodiscard]] const Node* Find(const NodeType& type, PlaceIndex place, std::int32_t iid) const {
    return types_[type.rank].Find(types_[type.rank].by_iid, IidKey(place, iid));
  }
  [[nodiscard]] Ids Loaded(const NodeType& type) const;

 private:
  using Positions = absl::flat_hash_map<Id, std::uint32_t>;

  struct OfType {
    std::vector<Node> nodes;
    Positions by_id, by_iid;
    std::vector<Id> wanted_ids, wanted_iids;

    [[nodiscard]] const Node* Find(const Positions& positions, Id key) const {
      const auto found = positions.find(key);
      return found == positions.end() ? nullptr : &nodes[found->second];
    }
  };

  static Id IidKey(PlaceIndex place, std::int32_t iid) { return Id{place} << 31 | iid; }
  void Load(const NodeType& type, const Sql& condition);

  const Pass& pass_;
  std::vector<OfType> types_;
};

}  // namespace weft
