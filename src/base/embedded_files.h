// The data files that the build compiles into the program.
#pragma once

#include <span>
#include <string_view>

namespace weft {

struct EmbeddedFile {
  std::string_view path;  // Relative to the project's root.
  std::string_view text;
};

// Sorted by path.
std::span<const EmbeddedFile> EmbeddedFiles();

}  // namespace weft
