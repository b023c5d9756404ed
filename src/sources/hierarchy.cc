#include "sources/hierarchy.h"

#include <fmt/core.h>

#include "base/text.h"

namespace weft {
namespace {

// Shorter than other made-up ids, since every row carries several in its path.
Id NamespaceId(const std::string& name) { return StableId(name) >> 13; }

}  // namespace

Id GroupId(std::string_view full_path) { return NamespaceId("group " + Lower(full_path)); }

Id ProjectNamespaceId(Id project) { return NamespaceId(fmt::format("project {}", project)); }

std::string GroupTraversalPath(std::string_view full_path) {
  if (full_path.empty()) return fmt::format("{}/", kOrganization);
  return fmt::format("{}{}/", GroupTraversalPath(ParentPath(full_path)), GroupId(full_path));
}

std::string ProjectTraversalPath(Id project, std::string_view full_path) {
  return fmt::format("{}{}/", GroupTraversalPath(ParentPath(full_path)), ProjectNamespaceId(project));
}

}  // namespace weft
