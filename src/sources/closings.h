// Which issues a merge request says it closes, for sources that lack GitLab's own table of them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lake/writer.h"

namespace weft {

struct ClosingReference {
  std::string origin;  // Scheme and host, if it is a URL.
  std::string path;    // As written. A URL's ends in `/-` if the URL has that segment.
  std::int64_t iid = 0;

  bool operator==(const ClosingReference&) const = default;
};

// By GitLab's default closing pattern.
std::vector<ClosingReference> FindClosingReferences(std::string_view text);

// When a text was first written, and the latest that it can have been edited.
struct Written {
  std::optional<Micros> first, latest;
};

// Keeps those in `text` for ResolveClosings.
void StageClosings(LakeWriter& rows, Id merge_request, std::string_view text, bool is_description, const Written& when);

// Sorts all kept references into closing rows and unresolved ones, by what the lake holds now.
// `instance` is GitLab's URL, or empty. Returns the number of versions written.
std::uint64_t ResolveClosings(const Database& database, const std::string& instance);

}  // namespace weft
