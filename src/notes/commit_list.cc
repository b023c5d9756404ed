#include "notes/commit_list.h"

#include "notes/scan.h"

namespace weft {
namespace {

// How one generation of GitLab wrote the list.
struct ListForm {
  std::string_view entry_start;
  std::string_view entry_end;
  std::string_view branch_start;
  std::string_view branch_end;
};

constexpr ListForm kHtml = {"<li>", "</li>", "<code>", "</code>"};
constexpr ListForm kMarkdown = {"* ", "\n", "`", "`"};

inline bool Eat(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

void SkipLineBreaks(std::string_view& text) {
  while (!text.empty() && (text.front() == '\n' || text.front() == '\r')) text.remove_prefix(1);
}

// A title can read like this too, but cannot hold the markup round the branch's name.
inline bool IsFromBranch(std::string_view title, const ListForm& form) {
  if (title.ends_with('\r')) title.remove_suffix(1);
  if (!title.ends_with(form.branch_end)) return false;
  const std::size_t digits = title.find_first_not_of("0123456789");
  title.remove_prefix(digits);
  return digits > 0 && (Eat(title, " commit from branch ") || Eat(title, " commits from branch ")) &&
         title.starts_with(form.branch_start);
}

template <const ListForm& kForm>
void ReadEntries(std::string_view text, std::vector<Reference>& commits) {
  for (bool first = true; Eat(text, kForm.entry_start); first = false) {
    const std::size_t digits = EndOfHex(text, 0);
    std::size_t end = FindByte(text, digits, kForm.entry_end.front());
    while (end < text.size() && !text.substr(end).starts_with(kForm.entry_end))
      end = FindByte(text, end + 1, kForm.entry_end.front());
    const std::string_view sha = text.substr(0, digits);
    std::string_view title = text.substr(digits, end - digits);
    text.remove_prefix(end);
    Eat(text, kForm.entry_end);
    if (!IsShaLength(digits) || (!Eat(title, " - ") && title != " -")) continue;
    if (!first || !IsFromBranch(title, kForm)) commits.emplace_back(RefKind::kCommit, std::string_view(), sha);
  }
}

}  // namespace

bool ReadCommitList(std::string_view text, std::vector<Reference>& commits) {
  Eat(text, "s");
  Eat(text, ":");
  if (!text.empty() && text.front() != '\n' && text.front() != '\r') return false;
  SkipLineBreaks(text);
  if (Eat(text, "<ul>")) {
    ReadEntries<kHtml>(text, commits);
  } else {
    ReadEntries<kMarkdown>(text, commits);
  }
  return true;
}

}  // namespace weft
