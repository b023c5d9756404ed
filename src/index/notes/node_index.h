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

// Whether notes can name such a node by its number.
inline bool IsNumbered(const NodeType& type) { return type.name == "WorkItem" || type.name == "MergeRequest"; }

// Either holds every node of the types it is asked about (LoadAll), or what was wanted before the last Fetch.
// Pointers last until the next Fetch. One thread at a time.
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

  [[nodiscard]] const Node* Find(const NodeType& type, Id id) const;
  [[nodiscard]] const Node* Find(const NodeType& type, PlaceIndex place, std::int32_t iid) const;
  [[nodiscard]] Ids Loaded(const NodeType& type) const;

 private:
  struct OfType {
    std::vector<Node> nodes;  // In the lake's order.
    absl::flat_hash_map<Id, std::uint32_t> by_id;
    // A table a place, since most references stay within one and then hit the cache.
    std::vector<absl::flat_hash_map<std::int32_t, std::uint32_t>> by_iid;
    mutable std::size_t last_found = 0;
    std::vector<Id> wanted_ids, wanted_iids;
  };

  static Id IidKey(PlaceIndex place, std::int32_t iid) { return Id{place} << 31 | iid; }
  void Load(const NodeType& type, const RowFilter& filter);

  const Pass& pass_;
  std::vector<OfType> types_;
};

}  // namespace weft
