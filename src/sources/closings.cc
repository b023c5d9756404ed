#include "sources/closings.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.h"
#include "base/url.h"
#include "index/namespaces.h"
#include "index/notes/choice.h"
#include "sources/project_load.h"

namespace weft {
namespace {

struct Kept {
  Id id, merge_request;
  PlaceIndex home;
  std::string path, iid;
  bool from_description;
  Micros created_at, updated_at;

  [[nodiscard]] Reference reference() const { return {.path = path, .id = iid, .iid = std::stoi(iid)}; }
};

// Returns the length of the reference that `text` starts with, or 0.
std::size_t ReadIssue(std::string_view text, ClosingReference& issue) {
  static const RE2 url(
      R"((https?://[^/\s]+)/([\w./-]+?)/(?:issues|work_items)/(?:incident/)?([1-9]\d{0,8})\b(?:[/?#][^\s,]*)?)");
  re2::StringPiece rest(text.begin(), text.size());
  if (RE2::Consume(&rest, url, &issue.origin, &issue.path, &issue.iid)) return text.size() - rest.size();
  Reference reference;
  const std::size_t length = ReadReference(text, reference);
  const bool word_goes_on = length < text.size() && std::isalnum(static_cast<unsigned char>(text[length])) != 0;
  if (length == 0 || reference.kind != RefKind::kWorkItem || word_goes_on) return 0;
  issue = {"", std::string(reference.path), reference.iid};
  return length;
}

// The project's full path in a URL. Empty if it leads to another site.
std::string PathInUrl(const ClosingReference& issue, const std::string& instance) {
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
                   const Written& when) {
  for (const ClosingReference& issue : FindClosingReferences(text)) {
    const Id id = ChildId(merge_request, "closes", fmt::format("{} {} {}", issue.origin, issue.path, issue.iid));
    rows.Add("weft_closing_references", {{"id", id},
                                         {"merge_request_id", merge_request},
                                         {"origin", issue.origin},
                                         {"path", issue.path},
                                         {"iid", issue.iid},
                                         {"from_description", is_description},
                                         {"created_at", when.first},
                                         {"updated_at", when.latest}});
  }
}

// They resolve as the references in notes do.
std::uint64_t ResolveClosings(const Database& database, const std::string& instance) {
  constexpr const char* kClosings = "siphon_merge_requests_closing_issues";
  constexpr const char* kUnresolved = "weft_unresolved_closings";
  LakeReader lake(database);
  const Ids enabled = EnabledRoots(lake);
  const Places places(lake, enabled);
  const Pass pass{Ontology::Builtin(), lake, database, enabled, places};
  const NodeType& type = pass.ontology.Node("WorkItem");
  Directory directory(lake, places);
  NodeIndex issues(pass);
  std::vector<Kept> kept;
  const auto destination = [&](const Kept& k) { return directory.Resolve(k.home, k.reference(), k.updated_at, false); };
  const Sql select(
      "SELECT origin, path, iid, id, merge_request_id, project_id, from_description, created_at, updated_at "
      "FROM {} ORDER BY from_description DESC, created_at, id",
      {lake.Live("weft_closing_references")});
  lake.store().ForEachRow(select, [&](const Row& row) {
    const ClosingReference issue{row.Text(0), row.Text(1), row.Int(2)};
    const std::string path = issue.origin.empty() ? issue.path : PathInUrl(issue, instance);
    const PlaceIndex home = places.Find(row.Int(5));
    if (home == kNoPlace || (path.empty() && !issue.origin.empty())) return;
    kept.push_back(
        {row.Int(3), row.Int(4), home, path, std::to_string(issue.iid), row.Int(6) != 0, row.Int(7), row.Int(8)});
    for (const PlaceIndex place : destination(kept.back()).places)
      issues.Want(type, place, kept.back().reference().iid);
  });
  issues.Fetch();

  LakeWriter rows(database);
  for (const Kept& k : kept) {
    const Destination found = destination(k);
    const Choice choice = Choose(issues, type, k.reference(), found, k.updated_at);
    if (choice.item == nullptr) {
      rows.Add(kUnresolved, {{"id", k.id},
                             {"merge_request_id", k.merge_request},
                             {"reference", ToString(k.reference())},
                             {"reason", choice.failure},
                             {"wanted_path", directory.LikelyPath(k.home, k.reference(), found)},
                             {"created_at", k.created_at},
                             {"traversal_path", places[k.home].path}});
      continue;
    }
    rows.Add(kClosings, {{"id", ChildId(k.merge_request, "closes", choice.item->id)},
                         {"merge_request_id", k.merge_request},
                         {"issue_id", choice.item->id},
                         {"created_at", k.created_at},
                         {"updated_at", k.created_at},
                         {"from_mr_description", k.from_description},
                         {"project_id", places[k.home].key},
                         {"traversal_path", places[k.home].path}});
  }
  return rows.Replace(kClosings, "true") + rows.Replace(kUnresolved, "true");
}

}  // namespace weft
