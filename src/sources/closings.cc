#include "sources/closings.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.h"
#include "base/url.h"
#include "lake/reader.h"
#include "notes/reference.h"

namespace weft {
namespace {

struct Closing {
  Id merge_request, issue, project;
  bool from_description;
  Micros at;
  std::string traversal_path;
};

// Returns the length of the reference that `text` starts with, or 0.
std::size_t ReadIssue(std::string_view text, ClosingReference& issue) {
  static const RE2 url(
      R"((https?://[^/\s]+)/([\w./-]+?)/(?:issues|work_items)/(?:incident/)?(\d{1,10})\b(?:[/?#][^\s,]*)?)");
  re2::StringPiece rest(text.begin(), text.size());
  if (RE2::Consume(&rest, url, &issue.origin, &issue.path, &issue.iid)) return text.size() - rest.size();
  Reference reference;
  const std::size_t length = ReadReference(text, reference);
  const bool word_goes_on = length < text.size() && std::isalnum(static_cast<unsigned char>(text[length])) != 0;
  if (length == 0 || reference.kind != RefKind::kWorkItem || word_goes_on) return 0;
  issue = {"", std::string(reference.path), reference.iid};
  return length;
}

// Empty if the reference leads to another site.
std::string FullPathOf(const ClosingReference& issue, const std::string& home, const std::string& instance) {
  if (issue.origin.empty()) {
    if (issue.path.empty()) return home;
    return ParentPath(issue.path).empty() ? fmt::format("{}/{}", ParentPath(home), issue.path) : issue.path;
  }
  const bool has_dash = issue.path.ends_with("/-");
  std::string path(has_dash ? ParentPath(issue.path) : issue.path);
  // Without the instance's address, only that segment shows a link to be GitLab's and not, say, a mirror's.
  if (instance.empty()) return has_dash ? path : "";
  const std::string address = ParseUrl(issue.origin).value_or(Url()).origin + "/" + path;
  return address.starts_with(instance + "/") ? address.substr(instance.size() + 1) : "";
}

}  // namespace

std::vector<ClosingReference> FindClosingReferences(std::string_view text) {
  static const RE2 verb(
      R"(\b(?:[Cc]los(?:e[sd]?|ing)|[Ff]ix(?:e[sd]|ing)?|[Rr]esolv(?:e[sd]?|ing)|[Ii]mplement(?:s|ed|ing)?):? +)");
  static const RE2 noun("issues? +");
  static const RE2 separator(" *,? +and +| *,? *");
  std::vector<ClosingReference> found;
  for (re2::StringPiece rest(text.begin(), text.size()); RE2::FindAndConsume(&rest, verb);) {
    for (ClosingReference issue;;) {
      RE2::Consume(&rest, noun);
      const std::size_t length = ReadIssue({rest.begin(), rest.size()}, issue);
      if (length == 0) break;
      found.push_back(issue);
      rest.remove_prefix(length);
      RE2::Consume(&rest, separator);
    }
  }
  return found;
}

void StageClosings(LakeWriter& rows, Id merge_request, std::string_view text, bool is_description,
                   std::optional<Micros> at) {
  for (const ClosingReference& issue : FindClosingReferences(text)) {
    const Id id = ChildId(merge_request, "closes", fmt::format("{} {} {}", issue.origin, issue.path, issue.iid));
    rows.Add("weft_closing_references", {{"id", id},
                                         {"merge_request_id", merge_request},
                                         {"origin", issue.origin},
                                         {"path", issue.path},
                                         {"iid", issue.iid},
                                         {"from_description", is_description},
                                         {"created_at", at}});
  }
}

std::uint64_t ResolveClosings(const Database& lake, const Registry& registry) {
  constexpr const char* kTable = "siphon_merge_requests_closing_issues";
  LakeReader reader(lake);
  std::vector<Closing> closings;
  std::vector<Id> issues;
  const Sql select(
      "SELECT origin, path, iid, merge_request_id, project_id, from_description, created_at, traversal_path "
      "FROM {} ORDER BY from_description DESC, created_at",
      {reader.Live("weft_closing_references")});
  lake.store.ForEachRow(select, [&](const Row& row) {
    const ClosingReference issue{row.Text(0), row.Text(1), row.Int(2)};
    const Id project = registry.ProjectAt(FullPathOf(issue, registry.PathOf(row.Int(4)), registry.url()));
    issues.push_back(ChildId(project, "issue", issue.iid));
    closings.push_back({row.Int(3), issues.back(), row.Int(4), row.Int(5) != 0, row.Int(6), row.Text(7)});
  });
  const Ids existing = lake.store.SelectIds(
      {"SELECT id FROM {}", {reader.Live("work_items", {"id IN {}", {Sql::Set(ToIds(std::move(issues)))}})}});
  LakeWriter rows(lake);
  for (const Closing& c : closings) {
    if (!Contains(existing, c.issue)) continue;
    rows.Add(kTable, {{"id", ChildId(c.merge_request, "closes", c.issue)},
                      {"merge_request_id", c.merge_request},
                      {"issue_id", c.issue},
                      {"created_at", c.at},
                      {"updated_at", c.at},
                      {"from_mr_description", c.from_description},
                      {"project_id", c.project},
                      {"traversal_path", c.traversal_path}});
  }
  return rows.Replace(kTable, "true");
}

}  // namespace weft
