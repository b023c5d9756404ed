#include "support/gitlab_model.h"

#include <fmt/core.h>

#include "base/text.h"
#include "support/stores.h"

namespace weft {
namespace {

using Json = GitLabModel::Json;

Json Copied(const Json& from, std::initializer_list<const char*> keys, Json more = Json::object()) {
  for (const char* key : keys) more[key] = from.value(key, Json());
  return more;
}

Json IdOf(const Json& thing, const char* key) { return thing.value(key, Json()).is_null() ? Json() : thing[key]["id"]; }

int StateNumber(const Json& state) { return state == "opened" ? 1 : state == "closed" ? 2 : state == "merged" ? 3 : 5; }

void AddItemRows(const Json& item, bool is_issue, GitLabModel::Tables& rows) {
  const Id id = item["id"], project = item["project_id"];
  const Json where = {
      {"project_id", project}, {"namespace_id", project + 100}, {is_issue ? "issue_id" : "merge_request_id", id}};
  const auto add = [&](const std::string& table, Json row) {
    row.update(where);
    rows[table].push_back(row);
  };
  add(is_issue ? "issues" : "merge_requests",
      Copied(item,
             {"id", "iid", "title", "description", "created_at", "updated_at", "confidential", "merge_commit_sha"},
             {{"author_id", IdOf(item, "author")},
              {"state_id", StateNumber(item["state"])},
              {"work_item_type_id", 1},
              {"target_project_id", project},
              {"source_project_id", project},
              {"latest_merge_request_diff_id", id},
              {"milestone_id", IdOf(item, "milestone")}}));
  const char* type = is_issue ? "Issue" : "MergeRequest";
  for (const Json& user : item["assignees"])
    add(is_issue ? "issue_assignees" : "merge_request_assignees", {{"id", id}, {"user_id", user["id"]}});
  for (const Json& label : item["labels"])
    add("label_links", {{"id", id}, {"label_id", label["id"]}, {"target_id", id}, {"target_type", type}});
  for (const Json& note : item["_notes"]) {
    add("notes", Copied(note, {"id", "system", "created_at"},
                        {{"note", note["body"]},
                         {"author_id", IdOf(note, "author")},
                         {"noteable_type", type},
                         {"noteable_id", id}}));
  }
  for (const Json& event : item["_resource_state_events"]) {
    add("resource_state_events", Copied(event, {"id", "created_at", "source_merge_request_id"},
                                        {{"user_id", IdOf(event, "user")}, {"state", StateNumber(event["state"])}}));
  }
  if (is_issue) return;
  add("merge_request_metrics",
      Copied(item, {"id", "merged_at"}, {{"merged_by_id", IdOf(item, "merged_by")}, {"target_project_id", project}}));
  for (const Json& approval : item["_approvals"]["approved_by"])
    add("approvals", {{"id", id}, {"user_id", IdOf(approval, "user")}});
  for (const Json& issue : item["_closes_issues"])
    rows["merge_requests_closing_issues"].push_back(
        {{"id", id}, {"merge_request_id", id}, {"issue_id", issue["id"]}, {"project_id", project}});
  for (const Json& commit : item["_commits"]) {
    const Json fields = Copied(commit, {"message", "authored_date"},
                               {{"id", id}, {"sha", "\\x" + commit["id"].get<std::string>()}, {"commit_author_id", 1}});
    // Newer versions keep a commit's fields apart.
    Json row = id % 2 == 0 ? fields : Json{{"merge_request_commits_metadata_id", id}};
    row.update({{"merge_request_diff_id", id}, {"relative_order", 0}});
    add("merge_request_diff_commits", row);
    if (id % 2 != 0) add("merge_request_commits_metadata", fields);
  }
}

Json ExportedItem(const Json& item, bool is_issue) {
  Json record = Copied(
      item,
      {"title", "description", "state", "created_at", "updated_at", "confidential", "merge_commit_sha", "milestone"},
      {{"author_id", IdOf(item, "author")}});
  for (const Json& user : item["assignees"])
    record[is_issue ? "issue_assignees" : "merge_request_assignees"].push_back({{"user_id", user["id"]}});
  for (const Json& label : item["labels"])
    record["label_links"].push_back({{"label", {{"title", label["name"]}, {"project_id", item["project_id"]}}}});
  for (const Json& note : item["_notes"])
    record["notes"].push_back(
        Copied(note, {"system", "created_at"}, {{"note", note["body"]}, {"author_id", IdOf(note, "author")}}));
  for (const Json& event : item["_resource_state_events"])
    record["resource_state_events"].push_back(
        Copied(event, {"state", "created_at"}, {{"user_id", IdOf(event, "user")}}));
  if (is_issue) return record;
  record["source_project_id"] = item["project_id"];
  record["metrics"] = Copied(item, {"merged_at"}, {{"merged_by_id", IdOf(item, "merged_by")}});
  for (const Json& approval : item["_approvals"]["approved_by"])
    record["approvals"].push_back({{"user_id", IdOf(approval, "user")}});
  for (const Json& commit : item["_commits"]) {
    record["merge_request_diff"]["merge_request_diff_commits"].push_back(
        Copied(commit, {"message", "authored_date", "author_email", "author_name"}, {{"sha", commit["id"]}}));
  }
  return record;
}

}  // namespace

Json GitLabModel::User(Id id) {
  return {{"id", id}, {"username", fmt::format("user{}", id)}, {"name", fmt::format("User {}", id)}};
}

std::string GitLabModel::Sha() { return fmt::format("{:016x}{:016x}{:08x}", random_(), random_(), Below(1 << 30)); }

std::string GitLabModel::Reference(const Json& item) const {
  return fmt::format("{}{}{}", projects.at(item["project_id"]), item.contains("_commits") ? '!' : '#',
                     item["iid"].get<Id>());
}

Json& GitLabModel::Create(const std::string& kind, Id project, const Json& fields) {
  Wait(kSecond);
  const Id id = ++last_id_;
  Json& thing = things[kind][id] = {{"id", id},
                                    {"iid", ++iids_[{kind, project}]},
                                    {"project_id", project},
                                    {"created_at", Now()},
                                    {"updated_at", Now()}};
  thing.update(fields);
  return thing;
}

Json* GitLabModel::Any(const std::string& kind) {
  auto& all = things[kind];
  return all.empty() ? nullptr : &std::next(all.begin(), Below(static_cast<Id>(all.size())))->second;
}

Json& GitLabModel::OpenIssue(Id project) {
  const Json none = Json::array();
  return Create("issues", project,
                {{"title", "Tab\there, \\N and 'é'"},
                 {"description", ""},
                 {"state", "opened"},
                 {"author", User(1 + Below(3))},
                 {"confidential", Below(4) == 0},
                 {"assignees", none},
                 {"labels", none},
                 {"_notes", none},
                 {"_resource_state_events", none}});
}

Json& GitLabModel::OpenMergeRequest(Id project) {
  const Json none = Json::array(), *issue = Any("issues");
  const Json commit = {{"id", Sha()},
                       {"message", "Mend it\n\nAt last."},
                       {"author_name", "User 1"},
                       {"author_email", "one@example.com"},
                       {"authored_date", Now()}};
  Json& request = Create("merge_requests", project,
                         {{"title", "A change"},
                          {"description", issue != nullptr ? "Closes " + Reference(*issue) : ""},
                          {"state", "opened"},
                          {"author", User(1 + Below(3))},
                          {"source_project_id", project},
                          {"assignees", none},
                          {"labels", none},
                          {"_notes", none},
                          {"_resource_state_events", none},
                          {"_commits", Json::array({commit})},
                          {"_closes_issues", none},
                          {"_approvals", {{"approved_by", none}}}});
  if (issue != nullptr) {
    request["_closes_issues"].push_back(
        Copied(*issue, {"id", "iid", "project_id"},
               {{"web_url", "http://gitlab.example/root/" + ReplaceAll(Reference(*issue), "#", "/-/issues/")}}));
  }
  return request;
}

void GitLabModel::AddNote(Json& item, const std::string& body, bool system) {
  Wait(kSecond);
  item["_notes"].push_back(
      {{"id", ++last_id_}, {"body", body}, {"system", system}, {"author", User(1 + Below(3))}, {"created_at", Now()}});
  if (now - ParseTime(item["updated_at"].get<std::string>()).value_or(0) >= kMinute) item["updated_at"] = Now();
}

void GitLabModel::SetState(Json& item, const std::string& state, const Json& cause) {
  Wait(kSecond);
  item.update({{"state", state == "reopened" ? "opened" : state}, {"updated_at", Now()}});
  item["_resource_state_events"].push_back({{"id", ++last_id_},
                                            {"state", state},
                                            {"user", User(2)},
                                            {"created_at", Now()},
                                            {"source_merge_request_id", cause}});
}

void GitLabModel::Link(Json& a, Json& b) {
  const auto joins = [&](const Json& link) {
    return std::minmax(link["source_id"], link["target_id"]) == std::minmax(a["id"], b["id"]);
  };
  const bool removes = std::erase_if(links, joins) > 0, blocks = Below(2) == 0;
  if (!removes)
    links.push_back(
        {{"id", ++last_id_}, {"source_id", a["id"]}, {"target_id", b["id"]}, {"link_type", blocks ? 1 : 0}});
  AddNote(a,
          (removes  ? "removed the relation with "
           : blocks ? "marked this issue as blocking "
                    : "marked this issue as related to ") +
              Reference(b),
          true);
  AddNote(b,
          (removes  ? "removed the relation with "
           : blocks ? "marked this issue as blocked by "
                    : "marked this issue as related to ") +
              Reference(a),
          true);
}

void GitLabModel::RunPipeline(Id project, bool child) {
  Json& pipeline = Create("pipelines", project,
                          {{"sha", Sha()},
                           {"ref", "main"},
                           {"status", "success"},
                           {"user", User(3)},
                           {"source", child ? "parent_pipeline" : "push"},
                           {"_bridges", Json::array()}});
  for (const char* status : {"failed", "success"}) {
    Wait(kSecond);
    pipeline["_jobs"].push_back({{"id", ++last_id_},
                                 {"name", "rspec"},
                                 {"stage", "test"},
                                 {"status", status},
                                 {"created_at", Now()},
                                 {"user", User(3)}});
  }
}

void GitLabModel::Merge(Json& request) {
  SetState(request, "merged");
  request.update({{"merged_by", User(2)}, {"merged_at", Now()}, {"merge_commit_sha", Sha()}});
  for (const Json& issue : request["_closes_issues"]) {
    if (things["issues"].contains(issue["id"])) SetState(things["issues"][issue["id"]], "closed", request["id"]);
  }
  RunPipeline(request["project_id"]);
  const Json& pipeline = things["pipelines"].rbegin()->second;
  Json job = pipeline["_jobs"][1];
  job["pipeline"] = Copied(pipeline, {"id", "iid"});
  Create("deployments", request["project_id"],
         {{"sha", request["merge_commit_sha"]},
          {"ref", "main"},
          {"status", "success"},
          {"user", User(2)},
          {"deployable", job},
          {"environment", {{"name", "production"}}},
          {"_merge_requests", Json::array({Copied(request, {"id", "iid"})})}});
}

void GitLabModel::DoSomething() {
  Wait(Below(3) * 40 * kSecond);
  const Id project = 11 + Below(2), what = Below(13);
  Json *issue = Any("issues"), *other = Any("issues"), *request = Any("merge_requests");
  if (issue == nullptr || what < 2) return static_cast<void>(OpenIssue(project));
  if (request == nullptr || what == 2) return static_cast<void>(OpenMergeRequest(project));
  Json& item = Below(2) == 0 ? *issue : *request;
  const Id home = item["project_id"];
  if (what == 3) AddNote(item, "A comment\nof two lines", false);
  if (what == 4) AddNote(*issue, "mentioned in merge request " + Reference(*request), true);
  if ((what == 5 || what == 6) && issue != other) Link(*issue, *other);
  if (what == 7) SetState(*issue, (*issue)["state"] == "opened" ? "closed" : "reopened");
  if (what == 8 && (*request)["state"] == "opened") Merge(*request);
  if (what == 9) RunPipeline(project, Below(2) == 0);
  if (what == 10) {
    item.update({{"assignees", Json::array({User(1 + Below(3))})},
                 {"labels", item["labels"].empty() ? Json::array({{{"id", home}, {"name", "bug"}}}) : Json::array()},
                 {"milestone", {{"id", home}, {"iid", 1}, {"title", "v1"}, {"project_id", home}}},
                 {"updated_at", Now()}});
  }
  if (what == 11) {
    AddNote(*request, "approved this merge request", true);
    (*request)["_approvals"]["approved_by"] = Json::array({{{"user", (*request)["_notes"].back()["author"]}}});
  }
  if (what == 12 && Below(2) == 0) {
    const Id id = (*issue)["id"];
    std::erase_if(links, [&](const Json& link) { return link["source_id"] == id || link["target_id"] == id; });
    things["issues"].erase(id);
  }
}

std::unique_ptr<Export> GitLabModel::AsExport(Id project) const {
  auto exported = std::make_unique<Export>(project);
  for (int user = 1; user <= 3; ++user)
    exported->Record("project_members", {{"user_id", user}, {"access_level", 30}, {"user", User(user)}});
  exported->Record("labels", {{"title", "bug"}, {"project_id", project}})
      .Record("milestones", {{"title", "v1"}, {"iid", 1}, {"project_id", project}});
  for (const auto& [kind, all] : things) {
    for (const auto& [id, thing] : all) {
      if (thing["project_id"] != project) continue;
      if (kind == "issues") exported->Issue(thing["iid"], ExportedItem(thing, true));
      if (kind == "merge_requests") exported->MergeRequest(thing["iid"], ExportedItem(thing, false));
      if (kind != "pipelines") continue;
      Json stage = {{"name", "test"}};
      for (const Json& job : thing["_jobs"])
        stage["builds"].push_back(
            Copied(job, {"name", "status", "created_at"}, {{"user_id", 3}, {"retried", job["status"] == "failed"}}));
      exported->Record("ci_pipelines",
                       Copied(thing, {"iid", "project_id", "sha", "ref", "status", "source", "created_at"},
                              {{"user_id", 3}, {"stages", Json::array({stage})}}));
    }
  }
  return exported;
}

GitLabModel::Tables GitLabModel::AsRows() const {
  Tables rows = {
      {"issue_links", links},
      {"merge_request_diff_commit_users", {Json{{"id", 1}, {"name", "User 1"}, {"email", "one@example.com"}}}}};
  for (int user = 1; user <= 3; ++user)
    rows["users"].push_back(Copied(User(user), {"id", "username", "name"}, {{"encrypted_password", "SECRET"}}));
  const auto add_namespace = [&](Id id, const std::string& path, Json parent, Id source) {
    rows["namespaces"].push_back({{"id", id},
                                  {"name", LastSegment(path)},
                                  {"path", LastSegment(path)},
                                  {"parent_id", parent},
                                  {"type", id == source ? "Group" : "Project"},
                                  {"traversal_ids", parent.is_null() ? Json::array({id}) : Json::array({parent, id})},
                                  {"organization_id", 1},
                                  {"runners_token", "SECRET"}});
    rows["routes"].push_back({{"id", id},
                              {"source_id", source},
                              {"source_type", id == source ? "Namespace" : "Project"},
                              {"path", path},
                              {"namespace_id", id}});
  };
  add_namespace(5, "shop", nullptr, 5);
  for (const auto& [id, path] : projects) {
    const Id group = path.starts_with("shop/") ? 5 : 6;
    if (group == 6) add_namespace(6, std::string(ParentPath(path)), nullptr, 6);
    add_namespace(id + 100, path, group, id);
    rows["projects"].push_back({{"id", id},
                                {"name", LastSegment(path)},
                                {"path", LastSegment(path)},
                                {"namespace_id", group},
                                {"project_namespace_id", id + 100}});
    rows["labels"].push_back({{"id", id}, {"title", "bug"}, {"project_id", id}});
    rows["milestones"].push_back({{"id", id}, {"iid", 1}, {"title", "v1"}, {"project_id", id}});
    rows["environments"].push_back({{"id", id}, {"name", "production"}, {"project_id", id}});
    for (int user = 1; user <= 3; ++user) {
      rows["members"].push_back({{"id", id * 10 + user},
                                 {"user_id", user},
                                 {"source_id", id},
                                 {"source_type", "Project"},
                                 {"access_level", 30},
                                 {"member_namespace_id", id + 100}});
    }
  }
  for (const auto& [id, issue] : things.at("issues")) AddItemRows(issue, true, rows);
  for (const auto& [id, request] : things.at("merge_requests")) AddItemRows(request, false, rows);
  for (const auto& [id, pipeline] : things.at("pipelines")) {
    const Json shared = {{"project_id", pipeline["project_id"]},
                         {"partition_id", 100 + id % 2},
                         {"user_id", 3},
                         {"pipeline_id", id},
                         {"commit_id", id},
                         {"stage_id", id},
                         {"name", "test"}};
    rows["p_ci_pipelines"].push_back(Copied(pipeline, {"id", "iid", "sha", "ref", "status", "created_at"}, shared));
    rows["p_ci_stages"].push_back(Copied(pipeline, {"id"}, shared));
    for (const Json& job : pipeline["_jobs"])
      rows["p_ci_builds"].emplace_back(Copied(job, {"id", "name", "status", "created_at"}, shared))["retried"] =
          job["status"] == "failed";
  }
  for (const auto& [id, deployment] : things.at("deployments")) {
    rows["deployments"].push_back(Copied(deployment, {"id", "iid", "project_id", "sha", "ref", "created_at"},
                                         {{"status", 2},
                                          {"user_id", 2},
                                          {"environment_id", deployment["project_id"]},
                                          {"deployable_id", IdOf(deployment, "deployable")},
                                          {"deployable_type", "CommitStatus"}}));
    rows["deployment_merge_requests"].push_back({{"deployment_id", id},
                                                 {"merge_request_id", deployment["_merge_requests"][0]["id"]},
                                                 {"project_id", deployment["project_id"]}});
  }
  return rows;
}

std::vector<std::string> NamedGraph(const Database& graph, const std::string& except) {
  const std::map<std::string, std::pair<const char*, const char*>> names = {
      {"Project", {"project", "''"}},
      {"Group", {"group", "''"}},
      {"WorkItem", {"work_item", "iid, state, title, confidential, created_at"}},
      {"MergeRequest", {"merge_request", "iid, state, title, merged_at"}},
      {"Note", {"note", "note, created_at"}},
      {"Commit", {"commit", "sha, title, author_email"}},
      {"Label", {"label", "title"}},
      {"Milestone", {"milestone", "title"}},
      {"Pipeline", {"pipeline", "iid, status"}},
      {"Stage", {"stage", "name"}},
      {"Job", {"job", "name, status, retried, created_at"}},
      {"Deployment", {"deployment", "iid, status"}},
      {"Environment", {"environment", "name"}}};
  std::string nodes = "SELECT 'User' AS kind, id, 'User ' || username AS label FROM gl_user";
  for (const auto& [kind, how] : names) {
    nodes +=
        fmt::format(" UNION ALL SELECT '{0}', id, '{0} ' || paths[traversal_path] || toString(tuple({2})) FROM gl_{1}",
                    kind, how.first, how.second);
  }
  return Query(graph, fmt::format("WITH (SELECT mapFromArrays(groupArray(traversal_path), groupArray(full_path)) FROM "
                                  "(SELECT traversal_path, full_path FROM gl_project UNION ALL "
                                  "SELECT traversal_path, full_path FROM gl_group)) AS paths, nodes AS ({}) SELECT "
                                  "line FROM (SELECT label AS line FROM nodes UNION ALL "
                                  "SELECT concat(a.label, ' ', toString(relationship_kind), ' ', b.label, ' ', "
                                  "toString(link_types)) FROM gl_edge "
                                  "JOIN nodes a ON a.kind = toString(source_kind) AND a.id = source_id JOIN nodes b ON "
                                  "b.kind = toString(target_kind) AND b.id = target_id) "
                                  "WHERE NOT match(line, '{}') ORDER BY line",
                                  nodes, except));
}

}  // namespace weft
