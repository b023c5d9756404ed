// Finds the owners of changed link rows, the former ones too.
//
// A link row can be pointed at another owner, or be replaced by a tombstone with only its key, and the lake may merge
// the old version away before a pass sees it. So the graph keeps each owner that a row has had, unless the lake's sort
// key does.
#pragma once

#include <set>
#include <string>

#include "index/changes.h"
#include "index/pass.h"

namespace weft {

// How the rows of a lake table name an owner.
struct OwnerLink {
  std::string table;
  std::string owner_id;
  const NodeType* owner = nullptr;
  std::string where = "true";

  auto operator<=>(const OwnerLink&) const = default;
};

// Those of its link tables and its side tables.
std::set<OwnerLink> LinksOf(const Pipeline& pipeline);

// Call one of these before deriving anything from the rows.
void RecordAllLinkOwners(const Pass& pass, const std::set<OwnerLink>& links);
// Also records those of the changed rows.
NodeSets OwnersOfChangedLinks(const Pass& pass, const std::set<OwnerLink>& links, const Changes& changes);

}  // namespace weft
