#include "notes/commit_list.h"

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

bool Eat(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

void SkipLineBreaks(std::string_view& text) {
  while (!text.empty() && (text.front() == '\n' || text.front() == '\r')) text.remove_prefix(1);
}

// A title can read like this too, but cannot hold the markup round the branch's name.
bool IsFromBranch(std::string_view title, const ListForm& form) {
  if (title.ends_with('\r')) title.remove_suffix(1);
  if (!title.ends_with(form.branch_end)) return false;
  const std::size_t digits = title.find_first_not_of("0123456789");
  title.remove_prefix(digits);
  return digits > 0 && (Eat(title, " commit from branch ") || Eat(title, " commits from branch ")) &&
         title.starts_with(form.branch_start);
}

inline void ReadEntries(std::string_view text, const ListForm& form, std::vector<Reference>& commits) {
  for (bool first = true; Eat(text, form.entry_start); first = false) {
    Reference commit;
    const std::size_t length = ReadReference(text, commit);
    text.remove_prefix(length);
    std::string_view title = text.substr(0, text.find(form.entry_end));
    text.remove_prefix(title.size());
    Eat(text, form.entry_end);
    if (length == 0 || commit.kind != RefKind::kCommit || !commit.path.empty()) continue;
    if (title != " -" && !Eat(title, " - ")) continue;
    if (!first || !IsFromBranch(title, form)) commits.push_back(commit);
  }
}

}  // namespace

bool ReadCommitList(std::string_view text, std::vector<Reference>& commits) {
  Eat(text, ":");
  if (!text.empty() && text.front() != '\n' && text.front() != '\r') return false;
  SkipLineBreaks(text);
  if (Eat(text, "<ul>")) {
    ReadEntries(text, kHtml, commits);
  } else {
    ReadEntries(text, kMarkdown, commits);
  }
  return true;
}

}  // namespace weft
