// A reference as GitLab writes one: `#5`, `api!7`, `acme/shop@1a2b3c4d`, `acme&3`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

enum class RefKind : std::uint8_t { kWorkItem, kEpic, kMergeRequest, kCommit };

// Views into the text it was read from.
struct Reference {
  RefKind kind = RefKind::kWorkItem;
  std::string_view path;  // As written; empty if absent.
  std::string_view id;    // The iid's digits, or the SHA in either case.
  std::int32_t iid = 0;
  bool called_epic = false;  // The word before it is "epic", so it lies in a group.
};

// Reads the reference that starts at `at`. Returns where it ends, or 0 if there is none.
std::size_t ReadReference(std::string_view text, Reference& reference, std::size_t at = 0);

// The form that GitLab itself writes.
std::string ToString(const Reference& reference);
std::string_view NameOf(RefKind kind);

bool IsPath(std::string_view text);
bool IsSha(std::string_view text);
constexpr bool IsShaLength(std::size_t digits) { return digits >= 7 && digits <= 64; }

}  // namespace weft
