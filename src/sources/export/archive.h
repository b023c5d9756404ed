// The files of an export, packed or unpacked, read as streams.
#pragma once

#include <functional>
#include <string>

#include "base/json_lines.h"

namespace weft {

// `name` is relative to the archive or folder. A file that `visit` does not read is skipped.
// An archive that is cut short or fails its checksum throws, perhaps only after its last file.
void ForEachFile(const std::string& path,
                 const std::function<void(const std::string& name, const ChunkSource&)>& visit);

}  // namespace weft
