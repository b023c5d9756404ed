// Where rows live: the projects and namespaces under enabled top-level namespaces, with their current paths.
//
// A place's key is a project's id, or a namespace's id negated. A root is a top-level namespace's id.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <vector>

#include "lake/reader.h"

namespace weft {

constexpr const char* kEnrolments = "siphon_knowledge_graph_enabled_namespaces";
constexpr const char* kProjectPaths = "project_namespace_traversal_paths";
constexpr const char* kNamespacePaths = "namespace_traversal_paths";

using PlaceIndex = std::uint32_t;
constexpr PlaceIndex kNoPlace = UINT32_MAX;

struct Place {
  Id key = 0;
  Id root = 0;
  Id parent = 0;  // The key of the namespace above it; 0 for a root.
  std::string path;

  [[nodiscard]] bool is_project() const { return key > 0; }
};

// A condition on traversal_path.
Sql UnderRoots(const Ids& roots);

// A snapshot, so that one pass sees one hierarchy. Sorted by path.
class Places {
 public:
  Places(LakeReader& lake, const Ids& enabled_roots);

  [[nodiscard]] const std::vector<Place>& all() const { return places_; }
  const Place& operator[](PlaceIndex index) const { return places_[index]; }
  [[nodiscard]] PlaceIndex Find(Id key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? kNoPlace : found->second;
  }

  [[nodiscard]] Ids KeysUnder(const Ids& roots) const;
  // A table of (_place, _path).
  [[nodiscard]] Sql Table(const Ids& keys) const;
  [[nodiscard]] const Sql& TableOfAll() const { return table_of_all_; }

 private:
  std::vector<Place> places_;
  absl::flat_hash_map<Id, PlaceIndex> by_key_;
  Sql table_of_all_;
};

}  // namespace weft
