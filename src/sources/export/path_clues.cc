#include "sources/export/path_clues.h"

#include <re2/re2.h>

#include <map>

#include "base/text.h"
#include "notes/reference.h"

namespace weft {
namespace {

void Find(const RE2& pattern, std::string_view text, std::set<std::string>& paths) {
  std::string path;
  if (RE2::PartialMatch(re2::StringPiece(text.begin(), text.size()), pattern, &path)) paths.insert(path);
}

}  // namespace

// Each pattern is tied to its note's wording, since titles and branch names inside a note can hold any link.
void PathClues::ReadSystemNote(std::string_view body) {
  static const std::string path = R"(\]\((?:https?://[^/\s]+)?/([\w./-]+?)(?:/-)?/)";
  static const RE2 compare(R"(^\[Compare with previous version)" + path + R"(merge_requests/\d+/diffs)");
  static const RE2 branch(R"(^[Cc]reated branch \[`[^`]*`)" + path + "(?:compare|tree)/");
  static const RE2 design(R"(^(?:added|updated|removed|uploaded|archived) \[\d+ designs?)" + path +
                          R"(issues/\d+/designs)");
  if (body.find("](") == std::string_view::npos) return;
  const std::size_t link = body.rfind("\n\n[Compare with");
  if (link != std::string_view::npos && Lower(body.substr(0, 6)) == "added ") {
    return Find(compare, body.substr(link + 2), from_links_);
  }
  Find(branch, body, from_links_);
  Find(design, body, from_links_);
}

void PathClues::ReadCommitMessage(std::string_view message) {
  static const RE2 merged(R"(^\nSee merge request ([\w./-]+)!\d+\s*$)");
  const std::size_t line = message.rfind("\nSee merge request ");
  if (line != std::string_view::npos) Find(merged, message.substr(line), from_merges_);
}

// The name has the path with `_` for `/`, cut short if long. So only a short one with a single `_` is sure.
void PathClues::ReadFileName(const std::string& path) {
  static const RE2 name(R"(^\d{4}-\d\d-\d\d_\d\d-\d\d-\d{3}_([^_]+_[^_]+)_export\.tar\.gz$)");
  constexpr std::size_t kCutAt = 51 + std::string_view("_export.tar.gz").size();
  const std::string file(LastSegment(path));
  std::string flattened;
  if (file.size() < kCutAt && RE2::FullMatch(file, name, &flattened))
    from_file_name_.insert(ReplaceAll(flattened, "_", "/"));
}

PathClues::Guess PathClues::Best(std::string_view url_root) const {
  const std::string prefix = url_root.empty() ? "/" : std::string(url_root.substr(1)) + "/";
  for (const auto& [found, source] :
       {std::pair(&from_links_, "links in its notes"), std::pair(&from_merges_, "its merge commits"),
        std::pair(&from_file_name_, "the file's name")}) {
    std::map<std::string, std::string> distinct;
    for (const std::string& written : *found) {
      const std::string path =
          found == &from_links_ && written.starts_with(prefix) ? written.substr(prefix.size()) : written;
      if (IsPath(path) && !ParentPath(path).empty()) distinct.emplace(Lower(path), path);
    }
    Guess guess{.source = source};
    for (const auto& [lower, path] : distinct) guess.paths.push_back(path);
    if (!guess.paths.empty()) return guess;
  }
  return {};
}

}  // namespace weft
