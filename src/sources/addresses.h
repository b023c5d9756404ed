// GitLab's address and a path in it, as people type or paste them.
#pragma once

#include <string>

namespace weft {

// With its scheme, and with no trailing slash or password.
std::string InstanceUrl(const std::string& given);

// A group's or project's full path. `instance` can be empty.
std::string GivenPath(const std::string& given, const std::string& instance);

}  // namespace weft
