// Cuts a project.json into records. In a legacy export that one file holds the whole project.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/json_lines.h"

namespace weft {

// Visits each object of each top-level list under the list's key, holding one at a time, and last the remaining
// settings under "project". A BadRecord becomes an Error with `name` and the place.
void ForEachProjectRecord(const ChunkSource& chunks, const std::string& name, const std::string& fix,
                          const std::function<void(std::string_view relation, const JsonObject&)>& visit);

}  // namespace weft
