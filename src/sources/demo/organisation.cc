#include "sources/demo/organisation.h"

#include <fmt/core.h>

#include "base/text.h"
#include "sources/closings.h"

namespace weft {

using Handle = Organisation::Handle;

Handle Organisation::AddUser(const Account& account) {
  users_.push_back(account);
  return users_.size() - 1;
}

Handle Organisation::AddProject(const std::string& path, const std::string& description, Handle maintainer) {
  ProjectLoad& project = projects_.emplace_back(lake_);
  project.id = std::ssize(projects_);
  project.path = path;
  project.description = description;
  for (Handle user = 0; user < users_.size(); ++user) {
    project.users[UserId(user)] = users_[user];
    project.rows->Add("siphon_members", {{"id", NewId()},
                                         {"user_id", UserId(user)},
                                         {"source_id", project.id},
                                         {"source_type", "Project"},
                                         {"type", "ProjectMember"},
                                         {"created_at", now_},
                                         {"access_level", user == maintainer ? "maintainer" : "developer"}});
  }
  return projects_.size() - 1;
}

Handle Organisation::AddItem(Handle project, Handle author, const std::string& title, bool is_request) {
  const std::int64_t iid = ++last_iid_[{project, is_request}];
  items_.push_back({.id = ChildId(projects_[project].id, is_request ? "merge request" : "issue", iid),
                    .project = project,
                    .is_request = is_request,
                    .iid = iid,
                    .title = title,
                    .author = author,
                    .created_at = now_,
                    .updated_at = now_});
  return items_.size() - 1;
}

Handle Organisation::OpenIssue(Handle project, Handle author, const std::string& title,
                               std::optional<Handle> assignee) {
  const Handle issue = AddItem(project, author, title, false);
  if (!assignee) return issue;
  RowsOf(issue).Add("siphon_issue_assignees", {{"issue_id", items_[issue].id}, {"user_id", UserId(*assignee)}});
  Note(issue, author, "assignee", "assigned to @" + users_[*assignee].username);
  return issue;
}

Handle Organisation::OpenMergeRequest(Handle project, Handle author, const std::string& title, Handle issue,
                                      Handle reviewer) {
  const Handle request = AddItem(project, author, title, true);
  Item& item = items_[request];
  item.closes = issue;
  item.description = "Closes " + Reference(issue, request);
  StageClosings(RowsOf(request), item.id, item.description, true, {now_, now_});
  RowsOf(request).Add(
      "siphon_merge_request_reviewers",
      {{"id", NewId()}, {"merge_request_id", item.id}, {"user_id", UserId(reviewer)}, {"created_at", now_}});
  Note(request, author, "reviewer", "requested review from @" + users_[reviewer].username);
  Note(issue, author, "cross_reference", "mentioned in merge request " + Reference(request, issue));
  return request;
}

void Organisation::Push(Handle request, const std::vector<std::string>& titles) {
  const Item& item = items_[request];
  const Account& author = users_[item.author];
  std::string list, sha;
  for (const std::string& title : titles) {
    sha = NewSha();
    RowsOf(request).Add("weft_merge_request_commits", {{"merge_request_id", item.id},
                                                       {"sha", sha},
                                                       {"title", title},
                                                       {"author_name", author.name},
                                                       {"author_email", author.email},
                                                       {"authored_at", now_},
                                                       {"committed_at", now_}});
    list += fmt::format("<li>{} - {}</li>", sha.substr(0, 8), title);
  }
  Note(request, item.author, "commit", fmt::format("added {}\n\n<ul>{}</ul>", Counted(titles.size(), "commit"), list));
  AddVersion(request, sha);
  items_[request].head_pipeline = RunPipeline(item.project, item.author, sha, "merge_request_event", request);
}

void Organisation::Approve(Handle request, Handle user) {
  RowsOf(request).Add("siphon_approvals", {{"id", NewId()},
                                           {"merge_request_id", items_[request].id},
                                           {"user_id", UserId(user)},
                                           {"created_at", now_},
                                           {"updated_at", now_}});
  Note(request, user, "approved", "approved this merge request");
}

void Organisation::Merge(Handle request, Handle user) {
  Item& item = items_[request];
  item.merge_sha = NewSha();
  deliveries_[item.project].head = item.merge_sha;
  deliveries_[item.project].undeployed.push_back(request);
  RunPipeline(item.project, user, item.merge_sha, "push", std::nullopt);
  ChangeState(request, user, "merged");
  ChangeState(item.closes, user, "closed", item.id);
  for (const Handle mentioned : {request, item.closes}) {
    const std::string path = PathFrom(item.project, items_[mentioned].project);
    Note(mentioned, user, "cross_reference",
         "mentioned in commit " + (path.empty() ? "" : path + "@") + item.merge_sha);
  }
}

void Organisation::Reopen(Handle issue, Handle user) { ChangeState(issue, user, "reopened"); }

void Organisation::Comment(Handle item, Handle author, const std::string& text, std::optional<Handle> mentioned) {
  Note(item, author, "", mentioned ? ReplaceAll(text, "{}", Reference(*mentioned, item)) : text);
  if (!mentioned) return;
  Note(*mentioned, author, "cross_reference",
       fmt::format("mentioned in {} {}", Noun(item), Reference(item, *mentioned)));
}

void Organisation::Link(Handle item, Handle other, Handle user, bool blocks) {
  RowsOf(item).Add("siphon_issue_links", {{"id", NewId()},
                                          {"source_id", items_[item].id},
                                          {"target_id", items_[other].id},
                                          {"link_type", blocks ? "blocks" : "relates_to"},
                                          {"created_at", now_}});
  const std::string related = "marked as related to ";
  Note(item, user, "relate", (blocks ? "marked this issue as blocking " : related) + Reference(other, item));
  Note(other, user, "relate", (blocks ? "marked this issue as blocked by " : related) + Reference(item, other));
}

void Organisation::CloseAsDuplicate(Handle item, Handle original, Handle user) {
  Note(item, user, "duplicate", "marked this issue as a duplicate of " + Reference(original, item));
  Note(original, user, "duplicate", "marked " + Reference(item, original) + " as a duplicate of this issue");
  ChangeState(item, user, "closed");
}

void Organisation::MentionFromOutside(Handle item, Handle user, const std::string& reference) {
  Note(item, user, "cross_reference", "mentioned in issue " + reference);
}

std::pair<Id, bool> Organisation::Once(Handle project, const std::string& name) {
  const Id id = ChildId(projects_[project].id, "named", name);
  return {id, named_.insert(id).second};
}

void Organisation::AddLabel(Handle item, const std::string& title) {
  const auto [label, is_new] = Once(items_[item].project, "~" + title);
  if (is_new)
    RowsOf(item).Add(
        "siphon_labels",
        {{"id", label}, {"title", title}, {"color", "#dc143c"}, {"created_at", now_}, {"updated_at", now_}});
  RowsOf(item).Add("siphon_label_links", {{"id", NewId()},
                                          {"label_id", label},
                                          {"target_id", items_[item].id},
                                          {"target_type", items_[item].is_request ? "MergeRequest" : "Issue"},
                                          {"created_at", now_}});
}

void Organisation::Plan(Handle item, const std::string& milestone) {
  const auto [id, is_new] = Once(items_[item].project, "%" + milestone);
  items_[item].milestone = id;
  if (!is_new) return;
  RowsOf(item).Add("siphon_milestones", {{"id", id},
                                         {"iid", 1},
                                         {"title", milestone},
                                         {"state", "active"},
                                         {"due_date", now_ + 30 * kDay},
                                         {"created_at", now_},
                                         {"updated_at", now_}});
}

void Organisation::AddChild(Handle parent, Handle child, Handle user) {
  RowsOf(child).Add("siphon_work_item_parent_links", {{"id", NewId()},
                                                      {"work_item_id", items_[child].id},
                                                      {"work_item_parent_id", items_[parent].id},
                                                      {"created_at", now_}});
  Note(child, user, "relate_to_parent", "added " + FullReference(parent) + " as parent issue");
}

// GitLab writes the shortest path that is clear to the reader.
std::string Organisation::PathFrom(Handle project, Handle reader) const {
  const std::string& path = projects_[project].path;
  if (project == reader) return "";
  return ParentPath(path) == ParentPath(projects_[reader].path) ? std::string(LastSegment(path)) : path;
}

std::string Organisation::Reference(Handle item, Handle from) const {
  const Item& named = items_[item];
  return fmt::format("{}{}{}", PathFrom(named.project, items_[from].project), named.is_request ? '!' : '#', named.iid);
}

std::string Organisation::FullReference(Handle item) const {
  return projects_[items_[item].project].path + Reference(item, item);
}

// With no action, a comment.
void Organisation::Note(Handle item, Handle author, std::string_view action, const std::string& text) {
  const Id id = NewId();
  items_[item].updated_at = now_;
  RowsOf(item).Add("siphon_notes", {{"id", id},
                                    {"note", text},
                                    {"system", !action.empty()},
                                    {"noteable_type", items_[item].is_request ? "MergeRequest" : "Issue"},
                                    {"noteable_id", items_[item].id},
                                    {"author_id", UserId(author)},
                                    {"created_at", now_},
                                    {"updated_at", now_}});
  if (!action.empty())
    RowsOf(item).Add("siphon_system_note_metadata", {{"id", id}, {"note_id", id}, {"action", action}});
}

void Organisation::ChangeState(Handle item, Handle user, std::string_view state, std::optional<Id> cause) {
  Item& changed = items_[item];
  const bool open = state == "reopened";
  changed.state = open ? "opened" : state;
  changed.updated_at = now_;
  changed.ended_at = open ? std::nullopt : std::optional(now_);
  changed.ended_by = open ? std::nullopt : std::optional(UserId(user));
  RowsOf(item).Add("siphon_resource_state_events", {{"id", NewId()},
                                                    {changed.is_request ? "merge_request_id" : "issue_id", changed.id},
                                                    {"user_id", UserId(user)},
                                                    {"state", state},
                                                    {"created_at", now_},
                                                    {"source_merge_request_id", cause}});
}

std::string Organisation::NewSha() {
  std::string sha;
  while (sha.size() < 40) sha += fmt::format("{:08x}", static_cast<std::uint32_t>(ChildId(0, "sha", NewId())));
  return sha;
}

std::vector<ProjectLoad> Organisation::Finish() {
  for (const Item& item : items_) {
    LakeWriter& rows = *projects_[item.project].rows;
    if (!item.is_request) {
      rows.Add("work_items", {{"id", item.id},
                              {"iid", item.iid},
                              {"title", item.title},
                              {"state_id", item.state},
                              {"work_item_type_id", "issue"},
                              {"author_id", UserId(item.author)},
                              {"created_at", item.created_at},
                              {"updated_at", item.updated_at},
                              {"milestone_id", item.milestone},
                              {"closed_at", item.ended_at},
                              {"closed_by_id", item.ended_by}});
      continue;
    }
    rows.Add("merge_requests", {{"id", item.id},
                                {"iid", item.iid},
                                {"title", item.title},
                                {"description", item.description},
                                {"state_id", item.state},
                                {"author_id", UserId(item.author)},
                                {"target_branch", "main"},
                                {"source_branch", ReplaceAll(Lower(item.title), " ", "-")},
                                {"source_project_id", projects_[item.project].id},
                                {"created_at", item.created_at},
                                {"updated_at", item.updated_at},
                                {"milestone_id", item.milestone},
                                {"head_pipeline_id", item.head_pipeline},
                                {"latest_merge_request_diff_id", item.latest_diff},
                                {"merge_commit_sha", item.merge_sha}});
    rows.Add("siphon_merge_request_metrics", {{"id", item.id},
                                              {"merge_request_id", item.id},
                                              {"merged_at", item.ended_at},
                                              {"merged_by_id", item.ended_by}});
  }
  return std::move(projects_);
}

}  // namespace weft
