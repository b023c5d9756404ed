#include "sources/project_load.h"

#include <fmt/core.h>

namespace weft {

Id ChildId(Id parent, std::string_view kind, std::string_view name) {
  return StableId(fmt::format("{} {} {}", parent, kind, name));
}

Id ChildId(Id parent, std::string_view kind, std::int64_t number) {
  return ChildId(parent, kind, std::to_string(number));
}

}  // namespace weft
