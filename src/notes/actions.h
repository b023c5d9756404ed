// The values of GitLab's system_note_metadata.action.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace weft {

// A position in KnownActions(), or one of the two below.
using Action = std::uint8_t;
constexpr Action kNoAction = 255;
constexpr Action kUnknownAction = 254;

struct KnownAction {
  std::string_view name;
  bool fully_templated = false;  // Every body should fit a template, so one that does not is reported.
};

std::span<const KnownAction> KnownActions();

// "" is kNoAction.
Action FindAction(std::string_view name);

}  // namespace weft
