// The data files that the build compiles into the program.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace weft {

struct EmbeddedFile {
  std::string_view path;  // Relative to the project's root.
  std::string_view text;
};

// Sorted by path.
std::span<const EmbeddedFile> EmbeddedFiles();

// The text of the one with that path, which must exist.
inline std::string_view EmbeddedText(std::string_view path) {
  return std::ranges::find(EmbeddedFiles(), path, &EmbeddedFile::path)->text;
}

}  // namespace weft
