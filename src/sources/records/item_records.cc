// RecordReader's part for issues, merge requests and their notes.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "notes/reference.h"
#include "sources/closings.h"
#include "sources/records/record_reader.h"

namespace weft {
namespace {

std::string_view StateOf(const JsonObject& item) {
  const std::string_view state = item.Text("state").value_or("opened");
  return state == "reopened" ? "opened" : state;
}

std::string TypeOf(const JsonObject& issue) {
  const JsonObject type = issue.Object("work_item_type");
  const auto name = type.Text("base_type") ? type.Text("base_type")
                    : type                 ? type.Text("name")
                                           : issue.Text("issue_type");
  return ReplaceAll(Lower(name.value_or("issue")), " ", "_");
}

// Early exports have one assignee, on the item itself.
std::vector<std::pair<Id, JsonObject>> PeopleOf(const JsonObject& item, std::string_view key) {
  std::vector<std::pair<Id, JsonObject>> people;
  for (const JsonObject& link : item.Objects(key)) {
    if (const std::optional<Id> user = link.Int("user_id")) people.emplace_back(*user, link);
  }
  const std::optional<Id> only = key.ends_with("assignees") ? item.Int("assignee_id") : std::nullopt;
  if (people.empty() && only) people.emplace_back(*only, JsonObject());
  return people;
}

// When the item last came from another project, bringing its notes along.
Micros ArrivalOf(const std::vector<JsonObject>& notes) {
  Micros arrival = INT64_MIN;
  for (const JsonObject& note : notes) {
    const std::string start = Lower(note.Text("note").value_or("").substr(0, 12));
    if ((start.starts_with("moved from ") || start.starts_with("cloned from ")) &&
        note.Flag("system").value_or(false)) {
      arrival = std::max(arrival, note.Time("created_at").value_or(INT64_MAX));
    }
  }
  return arrival;
}

}  // namespace

RecordReader::Item RecordReader::Identify(const JsonObject& record, std::string_view project_key, Item item,
                                          std::string_view kind) {
  const std::int64_t iid = record.RequiredInt("iid");
  if (iid < 1 || iid > INT32_MAX) throw BadRecord("\"iid\" should be from 1 to 2147483647");
  item.id = ChildId(ProjectOf(record, project_key), kind, iid);
  if (!seen_.insert(item.id).second) throw BadRecord(fmt::format("{} {} appears twice", kind, iid));
  return item;
}

void RecordReader::ReadIssue(const JsonObject& issue) {
  if (issue.Time("deleted_at")) return;
  const Item item = Identify(issue, "project_id", {0, "Issue", "issue_id"}, "issue");
  rows().Add("work_items", {{"id", item.id},
                            {"iid", issue.Int("iid")},
                            {"title", issue.RequiredText("title")},
                            {"description", issue.Text("description")},
                            {"state_id", StateOf(issue)},
                            {"work_item_type_id", TypeOf(issue)},
                            {"confidential", issue.Flag("confidential")},
                            {"author_id", issue.Int("author_id")},
                            {"updated_by_id", issue.Int("updated_by_id")},
                            {"last_edited_by_id", issue.Int("last_edited_by_id")},
                            {"closed_by_id", issue.Int("closed_by_id")},
                            {"created_at", issue.Time("created_at")},
                            {"updated_at", issue.Time("updated_at")},
                            {"last_edited_at", issue.Time("last_edited_at")},
                            {"closed_at", issue.Time("closed_at")},
                            {"start_date", issue.Time("start_date")},
                            {"due_date", issue.Time("due_date")},
                            {"weight", issue.Int("weight")},
                            {"time_estimate", issue.Int("time_estimate")},
                            {"discussion_locked", issue.Flag("discussion_locked")},
                            {"milestone_id", ReadMilestone(issue.Object("milestone"))}});
  for (const auto& [user, link] : PeopleOf(issue, "issue_assignees")) {
    rows().Add("siphon_issue_assignees", {{"issue_id", item.id}, {"user_id", user}});
  }
  for (const JsonObject& link : issue.Objects("weft_links")) {
    rows().Add("siphon_issue_links", {{"id", ChildId(item.id, "link", link.RequiredInt("target"))},
                                      {"source_id", item.id},
                                      {"target_id", link.Int("target")},
                                      {"link_type", link.Flag("blocks").value_or(false)},
                                      {"created_at", link.Time("created_at")}});
  }
  ReadActivity(issue, item);
}

void RecordReader::ReadMergeRequest(const JsonObject& request) {
  if (request.Time("deleted_at")) return;
  const Item item = Identify(request, "target_project_id", {0, "MergeRequest", "merge_request_id"}, "merge request");
  rows().Add("merge_requests",
             {{"id", item.id},
              {"iid", request.Int("iid")},
              {"title", request.RequiredText("title")},
              {"description", request.Text("description")},
              {"state_id", StateOf(request)},
              {"merge_status", request.Text("merge_status")},
              {"draft", request.Flag("draft")},
              {"squash", request.Flag("squash")},
              {"discussion_locked", request.Flag("discussion_locked")},
              {"source_branch", request.Text("source_branch")},
              {"target_branch", request.Text("target_branch")},
              {"source_project_id", request.Int("source_project_id")},
              {"author_id", request.Int("author_id")},
              {"updated_by_id", request.Int("updated_by_id")},
              {"last_edited_by_id", request.Int("last_edited_by_id")},
              {"merge_user_id", request.Int("merge_user_id")},
              {"merge_commit_sha", request.Text("merge_commit_sha")},
              {"squash_commit_sha", request.Text("squash_commit_sha")},
              {"merged_commit_sha", request.Text("merged_commit_sha")},
              {"created_at", request.Time("created_at")},
              {"updated_at", request.Time("updated_at")},
              {"last_edited_at", request.Time("last_edited_at")},
              {"prepared_at", request.Time("prepared_at")},
              {"latest_merge_request_diff_id", ReadDiff(item.id, request.Object("merge_request_diff"))},
              {"milestone_id", ReadMilestone(request.Object("milestone"))}});
  const std::optional<std::string_view> declared = request.Text("weft_closes");
  StageClosings(rows(), item.id, declared.value_or(request.Text("description").value_or("")), true,
                {request.Time("created_at"), request.Time("updated_at")});
  ReadMetrics(item.id, request.Object("metrics"));
  ReadCommits(item.id, request.Object(request.Object("weft_commits") ? "weft_commits" : "merge_request_diff"),
              request.Time("updated_at"), !declared);
  ReadPeople(request, item.id, "merge_request_assignees", "siphon_merge_request_assignees");
  ReadPeople(request, item.id, "merge_request_reviewers", "siphon_merge_request_reviewers");
  ReadPeople(request, item.id, "approvals", "siphon_approvals");
  ReadActivity(request, item);
}

void RecordReader::ReadMetrics(Id request, const JsonObject& metrics) {
  if (!metrics) return;
  const auto time = [&](std::string_view key) { return Cell(key, metrics.Time(key)); };
  const auto number = [&](std::string_view key) { return Cell(key, metrics.Int(key)); };
  rows().Add("siphon_merge_request_metrics", {{"id", request},
                                              {"merge_request_id", request},
                                              {"first_contribution", metrics.Flag("first_contribution")},
                                              time("created_at"),
                                              time("updated_at"),
                                              time("merged_at"),
                                              time("latest_closed_at"),
                                              time("latest_build_started_at"),
                                              time("latest_build_finished_at"),
                                              time("first_deployed_to_production_at"),
                                              time("first_comment_at"),
                                              time("first_commit_at"),
                                              time("last_commit_at"),
                                              time("first_approved_at"),
                                              time("first_reassigned_at"),
                                              time("reviewer_first_assigned_at"),
                                              number("merged_by_id"),
                                              number("latest_closed_by_id"),
                                              number("diff_size"),
                                              number("modified_paths_size"),
                                              number("commits_count"),
                                              number("added_lines"),
                                              number("removed_lines")});
}

// An export has only the latest version.
std::optional<Id> RecordReader::ReadDiff(Id request, const JsonObject& diff) {
  if (!diff) return std::nullopt;
  const Id id = ChildId(request, "diff", diff.Text("head_commit_sha").value_or(""));
  const auto text = [&](std::string_view key) { return Cell(key, diff.Text(key)); };
  rows().Add("siphon_merge_request_diffs", {{"id", id},
                                            {"merge_request_id", request},
                                            {"commits_count", diff.Int("commits_count")},
                                            {"files_count", diff.Int("files_count")},
                                            {"created_at", diff.Time("created_at")},
                                            {"updated_at", diff.Time("updated_at")},
                                            text("state"),
                                            text("diff_type"),
                                            text("real_size"),
                                            text("base_commit_sha"),
                                            text("head_commit_sha"),
                                            text("start_commit_sha")});
  std::int64_t position = 0;
  for (const JsonObject& file : diff.Objects("merge_request_diff_files")) {
    const auto flag = [&](std::string_view key) { return Cell(key, file.Flag(key)); };
    rows().Add("siphon_merge_request_diff_files", {{"merge_request_diff_id", id},
                                                   {"relative_order", file.Int("relative_order").value_or(position++)},
                                                   {"new_path", file.Text("new_path")},
                                                   {"old_path", file.Text("old_path")},
                                                   {"a_mode", file.Text("a_mode")},
                                                   {"b_mode", file.Text("b_mode")},
                                                   flag("new_file"),
                                                   flag("renamed_file"),
                                                   flag("deleted_file"),
                                                   flag("too_large"),
                                                   flag("binary"),
                                                   flag("generated")});
  }
  return id;
}

void RecordReader::ReadCommits(Id request, const JsonObject& diff, std::optional<Micros> updated_at, bool may_close) {
  for (const JsonObject& commit : diff.Objects("merge_request_diff_commits")) {
    // The newest exports keep a commit's own fields apart from its place in the list.
    const JsonObject shared = commit.Object("merge_request_commits_metadata");
    const JsonObject& fields = shared ? shared : commit;
    const std::string_view sha = fields.RequiredText("sha");
    if (!IsSha(sha)) throw BadRecord("a commit's \"sha\" should be 7 to 64 hexadecimal digits");
    const std::string_view message = fields.Text("message").value_or("");
    const JsonObject author = fields.Object("commit_author");
    rows().Add("weft_merge_request_commits",
               {{"merge_request_id", request},
                {"sha", sha},
                {"relative_order", commit.Int("relative_order")},
                {"title", Trim(message.substr(0, message.find('\n')))},
                {"author_name", author ? author.Text("name") : fields.Text("author_name")},
                {"author_email", author ? author.Text("email") : fields.Text("author_email")},
                {"authored_at", fields.Time("authored_date")},
                {"committed_at", fields.Time("committed_date")}});
    if (may_close) StageClosings(rows(), request, message, false, {fields.Time("committed_date"), updated_at});
    clues_.ReadCommitMessage(message);
  }
}

void RecordReader::ReadPeople(const JsonObject& request, Id id, std::string_view key, std::string_view table) {
  for (const auto& [user, link] : PeopleOf(request, key)) {
    rows().Add(table, {{"id", ChildId(id, key, user)},
                       {"merge_request_id", id},
                       {"user_id", user},
                       {"created_at", link.Time("created_at")}});
  }
}

void RecordReader::ReadActivity(const JsonObject& record, const Item& item) {
  const std::vector<JsonObject> notes = record.Objects("notes");
  const Micros arrival = ArrivalOf(notes);
  for (const JsonObject& note : notes) {
    ReadNote(note, item);
    if (note.Flag("system").value_or(false) && (arrival == INT64_MIN || note.Time("created_at") > arrival)) {
      clues_.ReadSystemNote(note.Text("note").value_or(""));
    }
  }
  for (const JsonObject& event : record.Objects("resource_state_events")) {
    const std::optional<Micros> at = event.Time("created_at");
    rows().Add("siphon_resource_state_events", {{"id", Unrepeated(ChildId(item.id, "state", at.value_or(0)))},
                                                {item.link_column, item.id},
                                                {"user_id", event.Int("user_id")},
                                                {"state", event.RequiredText("state")},
                                                {"created_at", at},
                                                {"source_merge_request_id", event.Int("weft_merge_request")},
                                                {"source_commit", event.Text("source_commit")}});
  }
  for (const JsonObject& link : record.Objects("label_links")) {
    const std::optional<Id> label = ReadLabel(link.Object("label"));
    if (!label) continue;
    rows().Add("siphon_label_links", {{"id", ChildId(item.id, "label", *label)},
                                      {"label_id", *label},
                                      {"target_id", item.id},
                                      {"target_type", item.type},
                                      {"created_at", link.Time("created_at")},
                                      {"updated_at", link.Time("updated_at")}});
  }
}

// For a note on a commit, `on.id` is the project.
void RecordReader::ReadNote(const JsonObject& note, const Item& on) {
  const bool on_commit = on.type == "Commit";
  const std::optional<Micros> at = note.Time("created_at");
  const std::optional<Id> author = note.Int("author_id");
  const std::optional<std::string_view> sha = on_commit ? note.RequiredText("commit_id") : note.Text("commit_id");
  const std::optional<std::string_view> thread = note.Text("discussion_id");
  const bool system = note.Flag("system").value_or(false);
  const std::string_view text = note.Text("note").value_or("");
  // A comment keeps its id when edited. System notes are never edited, and several can share an instant.
  Id id = ChildId(on.id, "note",
                  fmt::format("{} {} {} {}", at.value_or(0), on_commit ? sha.value_or("") : "", thread.value_or(""),
                              system ? text : ""));
  if (on_commit) id = ChildId(id, "number", note.Int("id").value_or(0));
  // A commit's notes come again under each of its pipelines.
  if (on_commit && !seen_.insert(id).second) return;
  id = Unrepeated(id);
  ReadAccount(author.value_or(0), note.Object("author"));
  const std::optional<Micros> updated_at = note.Time("updated_at");
  const std::optional<bool> confidential = note.Flag("confidential");
  rows().Add("siphon_notes", {{"id", id},
                              {"note", text},
                              {"system", system},
                              {"noteable_type", on.type},
                              {"noteable_id", on_commit ? 0 : on.id},
                              {"commit_id", sha},
                              {"author_id", author},
                              {"created_at", at},
                              {"updated_at", updated_at},
                              {"discussion_id", thread},
                              {"type", note.Text("type")},
                              {"line_code", note.Text("line_code")},
                              {"confidential", confidential},
                              {"internal", note.Flag("internal").value_or(confidential.value_or(false))},
                              {"resolved_at", note.Time("resolved_at")},
                              {"resolved_by_id", note.Int("resolved_by_id")}});
  if (const auto action = note.Object("system_note_metadata").Text("action")) {
    rows().Add("siphon_system_note_metadata",
               {{"id", id}, {"note_id", id}, {"action", action}, {"created_at", at}, {"updated_at", updated_at}});
  }
}

}  // namespace weft
