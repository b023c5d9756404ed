#include "notes/reference.h"

#include <array>
#include <limits>

#include "notes/scan.h"

namespace weft {
namespace {

constexpr std::size_t kLongestPath = 255;

// For text that has only a path's characters.
bool HasValidSegments(std::string_view path) {
  if (path.size() > kLongestPath) return false;
  for (std::size_t start = 0; start < path.size() && path[start] != '/' && path[start] != '-';) {
    const std::size_t slash = path.find('/', start);
    if (slash == std::string_view::npos) return true;
    start = slash + 1;
  }
  return false;
}

// These return where the reference ends, or 0.
std::size_t ReadIid(std::string_view text, std::size_t at, Reference& reference) {
  const std::size_t end = EndOfDigits(text, at);
  if (end - at > 10) return 0;
  std::int64_t value = 0;
  for (std::size_t i = at; i < end; ++i) value = value * 10 + (text[i] - '0');
  if (value < 1 || value > std::numeric_limits<std::int32_t>::max()) return 0;
  reference.iid = static_cast<std::int32_t>(value);
  reference.id = text.substr(at, end - at);
  return end;
}

std::size_t ReadItem(RefKind kind, std::string_view text, std::size_t at, Reference& reference) {
  reference.kind = kind;
  const std::size_t end = ReadIid(text, at, reference);
  if (end == 0 || !text.substr(end).starts_with('+')) return end;
  return end + (text.substr(end).starts_with("+s") ? 2 : 1);
}

std::size_t TakeSha(std::string_view text, std::size_t at, std::size_t end, Reference& reference) {
  reference.kind = RefKind::kCommit;
  reference.id = text.substr(at, end - at);
  return IsShaLength(end - at) ? end : 0;
}

// `[issue:a/b/5]`, `[work_item:5]`, `[epic:a/5]`.
std::size_t ReadBracketed(std::string_view text, std::size_t at, Reference& reference) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("[epic:")) {
    reference.kind = RefKind::kEpic;
  } else if (!rest.starts_with("[issue:") && !rest.starts_with("[work_item:")) {
    return 0;
  }
  const std::size_t start = text.find(':', at) + 1;
  const std::size_t end = EndOfPath(text, start);
  const std::size_t slash = text.substr(0, end).rfind('/');
  const bool has_path = slash != std::string_view::npos && slash >= start;
  if (has_path) reference.path = text.substr(start, slash - start);
  if (!text.substr(end).starts_with(']') || (has_path && !HasValidSegments(reference.path))) return 0;
  return ReadIid(text, has_path ? slash + 1 : start, reference) == end ? end + 1 : 0;
}

}  // namespace

std::size_t ReadReference(std::string_view text, Reference& reference, std::size_t at) {
  reference = {};
  const std::size_t end = EndOfPath(text, at);
  if (end == at && text.substr(at).starts_with('[')) return ReadBracketed(text, at, reference);
  const char sigil = end < text.size() ? text[end] : '\0';
  if (sigil != '#' && sigil != '!' && sigil != '&' && sigil != '@') {
    if (text.substr(at).starts_with("GL-")) return ReadItem(RefKind::kWorkItem, text, at + 3, reference);
    return EndOfHex(text, at) == end ? TakeSha(text, at, end, reference) : 0;
  }
  reference.path = text.substr(at, end - at);
  if ((end > at || sigil == '@') && !HasValidSegments(reference.path)) return 0;
  if (sigil == '@') return TakeSha(text, end + 1, EndOfHex(text, end + 1), reference);
  if (sigil == '&')
    return ReadItem(RefKind::kEpic, text, end + (text.substr(end).starts_with("&amp;") ? 5 : 1), reference);
  return ReadItem(sigil == '#' ? RefKind::kWorkItem : RefKind::kMergeRequest, text, end + 1, reference);
}

std::string ToString(const Reference& reference) {
  std::string text(reference.path);
  if (reference.kind != RefKind::kCommit || !text.empty()) text += "#&!@"[static_cast<int>(reference.kind)];
  return text.append(reference.id);
}

std::string_view NameOf(RefKind kind) {
  constexpr std::array<std::string_view, 4> kNames = {"work_item", "epic", "merge_request", "commit"};
  return kNames[static_cast<int>(kind)];
}

bool IsPath(std::string_view text) { return EndOfPath(text, 0) == text.size() && HasValidSegments(text); }

bool IsSha(std::string_view text) { return IsShaLength(text.size()) && EndOfHex(text, 0) == text.size(); }

}  // namespace weft
