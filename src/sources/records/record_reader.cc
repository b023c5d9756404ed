#include "sources/records/record_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace weft {
namespace {

bool NamesUser(std::string_view key) {
  if (!key.ends_with("_id")) return false;
  return key == "author_id" || key == "assignee_id" || key == "creator_id" || key == "owner_id" ||
         key.ends_with("user_id") || (key.ends_with("_by_id") && key != "auto_canceled_by_id");
}

// Users choose the keys inside these.
bool IsFreeForm(std::string_view key) {
  return key == "options" || key == "config_options" || key == "yaml_variables" || key == "properties" || key == "data";
}

}  // namespace

void RecordReader::Read(std::string_view relation, const JsonObject& record) {
  siblings_.clear();
  NoteUsers(record);
  if (relation == "issues") return ReadIssue(record);
  if (relation == "merge_requests") return ReadMergeRequest(record);
  if (relation == "ci_pipelines" || relation == "pipelines") return ReadPipeline(record);
  if (relation == "vulnerabilities") return ReadVulnerability(record);
  if (relation == "environments") return ReadEnvironment(record);
  if (relation == "deployments") return ReadDeployment(record);
  if (relation == "project_members") return ReadMember(record);
  if (relation == "user_contributions") return ReadAccount(record.Int("id").value_or(0), record);
  if (relation == "commit_notes") return ReadNote(record, {ProjectOf(record, "project_id"), "Commit"});
  if (relation == "labels") ReadLabel(record);
  if (relation == "milestones") ReadMilestone(record);
  if (relation != "project") return;
  project_.description = record.Text("description").value_or("");
  project_.visibility_level = record.RequiredInt("visibility_level");
  project_.archived = record.Flag("archived").value_or(false);
}

Id RecordReader::ProjectOf(const JsonObject& record, std::string_view key) {
  const Id id = project_.id == 0 ? record.RequiredInt(key) : record.Int(key).value_or(project_.id);
  if (id <= 0) throw BadRecord(fmt::format("\"{}\" should be above 0", key));
  if (project_.id != 0 && id != project_.id) {
    throw BadRecord(fmt::format("it belongs to project {}, and earlier records to project {}", id, project_.id));
  }
  return project_.id = id;
}

void RecordReader::NoteUsers(const JsonObject& record) {
  record.ForEachInt(IsFreeForm, [&](std::string_view key, Id id) {
    if (id > 0 && NamesUser(key)) project_.users.try_emplace(id);
  });
}

void RecordReader::ReadAccount(Id user, const JsonObject& account) {
  if (user <= 0 || !account) return;
  Account& known = project_.users[user];
  for (const auto& [key, field] : {std::pair("username", &known.username), std::pair("name", &known.name),
                                   std::pair("email", &known.email), std::pair("public_email", &known.public_email)}) {
    if (const std::string_view text = account.Text(key).value_or(""); !text.empty()) *field = text;
  }
}

// Kept until the end, because a member's record does not name the project.
void RecordReader::ReadMember(const JsonObject& member) {
  const JsonObject account = member.Object("user");
  const Id user = member.Int("user_id").value_or(account.Int("id").value_or(0));
  if (user <= 0) return;  // An invitation.
  ReadAccount(user, account);
  members_.push_back({user, member.Int("access_level"), member.Int("created_by_id"), member.Time("created_at"),
                      member.Time("updated_at"), member.Time("requested_at"), member.Time("expires_at")});
}

// A label or milestone is repeated under each item that has it. Sets its id, and says where its row goes, if anywhere.
LakeWriter* RecordReader::Once(const JsonObject& shared, const std::string& table, const std::string& name, Id& id) {
  const std::optional<Id> group = shared.Int("group_id");
  const bool in_group = group && !shared.Int("project_id");
  if (!in_group && project_.id == 0) ProjectOf(shared, "project_id");
  id = ChildId(in_group ? -*group : project_.id, table, name);
  if (!seen_.insert(id).second) return nullptr;
  if (in_group) project_.group_row_ids[table].push_back(id);
  return in_group ? project_.group_rows.get() : project_.rows.get();
}

std::optional<Id> RecordReader::ReadLabel(const JsonObject& label) {
  if (!label) return std::nullopt;
  const std::string title(label.RequiredText("title"));
  Id id = 0;
  if (LakeWriter* writer = Once(label, "siphon_labels", title, id)) {
    writer->Add("siphon_labels", {{"id", id},
                                  {"title", title},
                                  {"color", label.Text("color")},
                                  {"type", label.Text("type")},
                                  {"description", label.Text("description")},
                                  {"created_at", label.Time("created_at")},
                                  {"updated_at", label.Time("updated_at")}});
  }
  return id;
}

std::optional<Id> RecordReader::ReadMilestone(const JsonObject& milestone) {
  if (!milestone) return std::nullopt;
  const std::optional<std::int64_t> iid = milestone.Int("iid");
  const std::string title(milestone.RequiredText("title"));
  Id id = 0;
  if (LakeWriter* writer = Once(milestone, "siphon_milestones", iid ? std::to_string(*iid) : "%" + title, id)) {
    writer->Add("siphon_milestones", {{"id", id},
                                      {"iid", iid},
                                      {"title", title},
                                      {"description", milestone.Text("description")},
                                      {"state", milestone.Text("state")},
                                      {"start_date", milestone.Time("start_date")},
                                      {"due_date", milestone.Time("due_date")},
                                      {"created_at", milestone.Time("created_at")},
                                      {"updated_at", milestone.Time("updated_at")}});
  }
  return id;
}

// Two children of a record can agree in everything that their id is made from.
Id RecordReader::Unrepeated(Id id) {
  const int earlier = siblings_[id]++;
  return earlier == 0 ? id : ChildId(id, "again", earlier);
}

ProjectLoad RecordReader::Finish(Id project, const std::string& path) {
  project_.id = project;
  project_.path = path;
  // Someone can be both a direct and an inherited member. The first row of an id stays, and the higher role counts.
  std::ranges::sort(members_, std::greater(), [](const Member& m) { return std::pair(m.access_level, m.created_at); });
  for (const Member& m : members_) {
    rows().Add("siphon_members", {{"id", ChildId(project, "member", m.user)},
                                  {"user_id", m.user},
                                  {"source_id", project},
                                  {"source_type", "Project"},
                                  {"type", "ProjectMember"},
                                  {"access_level", m.access_level},
                                  {"created_by_id", m.created_by},
                                  {"created_at", m.created_at},
                                  {"updated_at", m.updated_at},
                                  {"requested_at", m.requested_at},
                                  {"expires_at", m.expires_at}});
  }
  return std::move(project_);
}

}  // namespace weft
