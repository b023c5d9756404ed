// The namespaces and traversal paths that a project's full path implies.
// Exports do not carry the ids of groups, so these are made from their paths.
#pragma once

#include <string>
#include <string_view>

#include "base/ids.h"

namespace weft {

constexpr Id kOrganization = 1;

Id GroupId(std::string_view full_path);
Id ProjectNamespaceId(Id project);

std::string GroupTraversalPath(std::string_view full_path);
std::string ProjectTraversalPath(Id project, std::string_view full_path);

inline std::string_view RootOf(std::string_view full_path) { return full_path.substr(0, full_path.find('/')); }

}  // namespace weft
