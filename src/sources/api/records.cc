#include "sources/api/records.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "lake/schema.h"
#include "sources/project_load.h"

namespace weft {
namespace {

using Value = GitLab::Value;
using Entries = std::vector<Value>;
using Names = std::initializer_list<const char*>;

Value Pick(const Value& from, Names keys) {
  Value picked = Value::object();
  for (const char* key : keys) picked[key] = At(from, key);
  return picked;
}

// GitLab before 13.x prints no iid for a pipeline.
std::int64_t IidOf(const Value& entry) { return NumberOf(At(entry, At(entry, "iid").is_null() ? "id" : "iid")); }

Id PipelineId(Id project, const Value& pipeline) { return ChildId(project, "pipeline", IidOf(pipeline)); }

class Fetcher {
 public:
  Fetcher(GitLab& gitlab, const RemoteProject& project, std::string path)
      : gitlab_(gitlab), project_(project), path_(std::move(path)) {}

  ApiRecords fetched;

  void Add(const char* relation, Value record) {
    record["project_id"] = project_.id;
    fetched.records.emplace_back(relation, std::move(record));
  }

  // What it is denied leaves those tables as they are.
  Entries Children(const std::string& name, Names tables, const std::string& query = "", bool is_list = true) {
    try {
      const std::string path = name.empty() ? path_ : path_ + "/" + name;
      return is_list ? gitlab_.List(path, query) : Entries(1, gitlab_.Get(path));
    } catch (const Denied& denied) {
      fetched.problems.insert(
          fmt::format("GitLab answered {} for {}", denied.status, name.empty() ? "a pipeline" : name));
    } catch (const Error& error) {
      fetched.failure = FailureOfPart(gitlab_, project_, error);
    }
    fetched.unread.insert(tables.begin(), tables.end());
    fetched.complete = false;
    return {};
  }

  Value User(const Value& user) {
    if (user.is_object())
      fetched.records.emplace_back("user_contributions",
                                   Pick(user, {"id", "username", "name", "email", "public_email"}));
    return At(user, "id");
  }

  [[nodiscard]] Value Label(const Value& label) const {
    const auto group = project_.label_groups.find(NumberOf(At(label, "id")));
    Value record = Pick(label, {"color", "description"});
    record["title"] = label.is_string() ? label : At(label, "name");
    record["type"] = group == project_.label_groups.end() ? "ProjectLabel" : "GroupLabel";
    if (group != project_.label_groups.end()) record["group_id"] = group->second;
    return record;
  }

  void Issue(const Value& entry, const std::map<Id, Id>& merge_requests) {
    Value record = Item(entry, merge_requests);
    record.update(Pick(entry, {"confidential", "closed_at", "start_date", "due_date", "weight", "issue_type"}));
    record["time_estimate"] = At(entry, "time_stats", "time_estimate");
    record["closed_by_id"] = User(At(entry, "closed_by"));
    record["issue_assignees"] = People(At(entry, "assignees"));
    const Id id = ChildId(project_.id, "issue", NumberOf(At(entry, "iid")));
    // Linking leaves a note, but an item that came from elsewhere brings its links without one.
    const bool may_have_links = MayHaveNote(record, {"marked ", "moved from ", "cloned from "});
    for (const Value& link : may_have_links ? Children("links", {"siphon_issue_links"}) : Entries()) {
      const Id other = ChildId(NumberOf(At(link, "project_id")), "issue", NumberOf(At(link, "iid")));
      const bool blocks = At(link, "link_type") == "blocks";
      // Both ends list a link, and one stores it.
      if (!blocks && (At(link, "link_type") == "is_blocked_by" || other < id)) continue;
      record["weft_links"].push_back(
          {{"target", other}, {"blocks", blocks}, {"created_at", At(link, "link_created_at")}});
    }
    Add("issues", record);
  }

  void MergeRequest(const Value& entry, const std::map<Id, Id>& merge_requests) {
    Value record = Item(entry, merge_requests);
    record.update(Pick(entry, {"merge_status", "squash", "source_branch", "target_branch", "source_project_id",
                               "merge_commit_sha", "squash_commit_sha", "prepared_at"}));
    record["target_project_id"] = project_.id;
    record["draft"] = At(entry, entry.contains("draft") ? "draft" : "work_in_progress");
    record["merge_request_assignees"] = People(At(entry, "assignees"));
    record["merge_request_reviewers"] = People(At(entry, "reviewers"));
    const Value merger = User(At(entry, At(entry, "merged_by").is_null() ? "merge_user" : "merged_by"));
    record["metrics"] = {{"merged_at", At(entry, "merged_at")},
                         {"merged_by_id", At(entry, "state") == "merged" ? merger : Value()},
                         {"latest_closed_at", At(entry, "closed_at")},
                         {"latest_closed_by_id", User(At(entry, "closed_by"))}};
    std::string text = TextOf(record["title"]) + TextOf(record["description"]);
    Value& commits = record["weft_commits"]["merge_request_diff_commits"] = Value::array();
    for (const Value& commit : Children("commits", {"weft_merge_request_commits"})) {
      Value kept = Pick(commit, {"message", "author_name", "author_email", "authored_date", "committed_date"});
      kept.update({{"sha", At(commit, "id")}, {"relative_order", commits.size()}});
      commits.push_back(kept);
      text += TextOf(kept["message"]);
    }
    if (MayHaveNote(record, {"approved this merge request"})) record["approvals"] = Approvals(record["notes"]);
    const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
    if (has("#") || has("issue") || has("work_item") || has("GL-")) AddClosings(record);
    Add("merge_requests", record);
  }

  void Pipeline(const Value& entry) {
    const Names tables = {"siphon_p_ci_stages", "siphon_p_ci_builds", "siphon_ci_sources_pipelines"};
    const Entries whole = Children("", tables, "", false);
    if (whole.empty()) return static_cast<void>(fetched.unread.emplace("siphon_p_ci_pipelines"));
    const Value& pipeline = whole.front();
    Value record = Pick(pipeline, {"ref", "sha", "before_sha", "status", "source", "tag", "yaml_errors", "duration",
                                   "created_at", "updated_at", "committed_at", "started_at", "finished_at"});
    record["iid"] = IidOf(entry);
    if (IsForUpstream(pipeline)) record["merge_request"] = {{"target_project_id", 0}};
    record["user_id"] = User(At(pipeline, "user"));
    Entries jobs = Children("jobs", tables, "include_retried=true");
    for (Value& bridge : Children("bridges", tables)) (jobs.emplace_back(std::move(bridge)))["is_bridge"] = true;
    std::ranges::sort(jobs, {}, [](const Value& job) { return NumberOf(At(job, "id")); });
    std::map<Value, Value> latest;
    for (const Value& job : jobs) latest[At(job, "name")] = At(job, "id");
    Value& stages = record["stages"] = Value::array();
    for (const Value& job : jobs) {
      Value kept = Pick(job, {"name", "status", "ref", "tag", "coverage", "allow_failure", "failure_reason",
                              "created_at", "started_at", "finished_at"});
      kept.update({{"user_id", User(At(job, "user"))},
                   {"retried", latest[At(job, "name")] != At(job, "id")},
                   {"type", job.contains("is_bridge") ? "Ci::Bridge" : "Ci::Build"}});
      if (const Value& started = At(job, "downstream_pipeline"); started.is_object()) {
        const Id project = started.contains("project_id") ? NumberOf(started["project_id"]) : project_.id;
        kept["weft_started"] = {{"project", project}, {"pipeline", PipelineId(project, started)}};
      }
      // GitLab creates jobs in the order of their stages.
      std::size_t position = 0;
      while (position < stages.size() && stages[position]["name"] != At(job, "stage")) ++position;
      if (position == stages.size())
        stages.push_back({{"name", At(job, "stage")}, {"position", position}, {"created_at", At(job, "created_at")}});
      stages[position]["builds"].push_back(kept);
    }
    Add("ci_pipelines", record);
  }

  void Deployment(const Value& entry) {
    Value record = Pick(entry, {"iid", "ref", "sha", "status", "created_at", "updated_at", "finished_at"});
    record.update({{"user_id", User(At(entry, "user"))}, {"environment", At(entry, "environment", "name")}});
    const Value& job = At(entry, "deployable");
    if (job.is_object())
      record["job"] =
          JobId(PipelineId(project_.id, At(job, "pipeline")), TimeOf(At(job, "created_at")), TextOf(At(job, "name")));
    const bool ended = record["status"] == "success" || record["status"] == "failed" || record["status"] == "canceled";
    if (ended && record["finished_at"].is_null())
      record["finished_at"] = At(job, "finished_at").is_null() ? record["updated_at"] : job["finished_at"];
    for (const Value& request : Children("merge_requests", {"siphon_deployment_merge_requests"}))
      record["merge_requests"].push_back(Pick(request, {"iid"}));
    Add("deployments", record);
  }

 private:
  // The number in a fork's refs/merge-requests/N/head can be that of a request in the project that it came from.
  bool IsForUpstream(const Value& pipeline) try {
    const std::string ref = TextOf(At(pipeline, "ref"));
    if (!At(project_.entry, "forked_from_project").is_object() || !ref.starts_with("refs/merge-requests/"))
      return false;
    const std::int64_t number = ParseInteger(Split(ref, '/')[2]).value_or(0);
    const Entries own = gitlab_.List(project_.Below(fmt::format("merge_requests/{}/pipelines", number)));
    return std::ranges::none_of(own, [&](const Value& one) { return At(one, "id") == At(pipeline, "id"); });
  } catch (const Denied&) {
    return true;
  }

  Value People(const Value& users) {
    Value links = Value::array();
    for (const Value& user : users) links.push_back({{"user_id", User(user)}});
    return links;
  }

  [[nodiscard]] bool MayHaveNote(const Value& record, Names starts) const {
    const auto fits = [&](const Value& note) {
      return note["system"] == true && std::ranges::any_of(starts, [&](const char* start) {
               return Lower(TextOf(note["note"])).starts_with(start);
             });
    };
    return fetched.unread.contains("siphon_notes") || std::any_of(record["notes"].begin(), record["notes"].end(), fits);
  }

  Value Item(const Value& entry, const std::map<Id, Id>& merge_requests) {
    Value record = Pick(
        entry, {"iid", "title", "description", "state", "discussion_locked", "created_at", "updated_at", "milestone"});
    record.update({{"author_id", User(At(entry, "author"))}, {"notes", Value::array()}});
    for (const Value& label : At(entry, "labels")) record["label_links"].push_back({{"label", Label(label)}});
    for (const Value& note : Children("notes", {"siphon_notes"}, "sort=asc")) {
      Value kept = Pick(
          note, {"system", "type", "commit_id", "confidential", "internal", "created_at", "updated_at", "resolved_at"});
      kept.update({{"note", At(note, "body")},
                   {"author_id", User(At(note, "author"))},
                   {"resolved_by_id", User(At(note, "resolved_by"))}});
      record["notes"].push_back(kept);
    }
    // A note need not move updated_at, and a change of state must.
    if (At(entry, "state") == "opened" && At(entry, "updated_at") == At(entry, "created_at")) return record;
    for (const Value& event : Children("resource_state_events", {"siphon_resource_state_events"})) {
      Value kept = Pick(event, {"state", "created_at", "source_commit"});
      kept["user_id"] = User(At(event, "user"));
      const Id cause = NumberOf(At(event, "source_merge_request_id"));
      if (merge_requests.contains(cause)) kept["weft_merge_request"] = merge_requests.at(cause);
      // Its project may be pulled one day.
      if (cause != 0 && !merge_requests.contains(cause)) fetched.complete = false;
      record["resource_state_events"].push_back(kept);
    }
    return record;
  }

  // Older versions give no time, which the note has.
  Value Approvals(const Value& notes) {
    Value approvals = Value::array();
    for (const Value& state : Children("approvals", {"siphon_approvals"}, "", false)) {
      for (const Value& approval : At(state, "approved_by")) {
        Value kept = {{"user_id", User(At(approval, "user"))}, {"created_at", At(approval, "approved_at")}};
        for (const Value& note : At(approval, "approved_at").is_null() ? notes : Value()) {
          if (note["system"] == true && note["author_id"] == kept["user_id"] &&
              TextOf(note["note"]).starts_with("approved "))
            kept["created_at"] = note["created_at"];
        }
        approvals.push_back(kept);
      }
    }
    return approvals;
  }

  // GitLab's own answer takes the place of the default closing pattern. Issues of an outside tracker have no iid.
  void AddClosings(Value& record) {
    std::string text;
    const std::string root = ParseUrl(gitlab_.url()).value_or(Url()).path;
    for (const Value& issue : Children("closes_issues", {"weft_closing_references"})) {
      const std::string address = ParseUrl(TextOf(At(issue, "web_url"))).value_or(Url()).path;
      std::string_view path =
          ParentPath(ParentPath(std::string_view(address).substr(std::min(root.size() + 1, address.size()))));
      if (path.ends_with("/-")) path.remove_suffix(2);
      if (At(issue, "iid").is_number())
        text +=
            fmt::format("Closes {}#{}\n", At(issue, "project_id") == project_.id ? "" : path, NumberOf(issue["iid"]));
    }
    record["weft_closes"] = text;
  }

  GitLab& gitlab_;
  const RemoteProject& project_;
  std::string path_;
};

// A label does not say which group it is of, so the groups are asked, from the nearest up.
void FindLabelGroups(GitLab& gitlab, RemoteProject& project, const Entries& labels) {
  std::set<Id> unplaced;
  for (const Value& label : labels) {
    if (At(label, "is_project_label") == false) unplaced.insert(NumberOf(At(label, "id")));
  }
  Id group = NumberOf(At(project.entry, "namespace", "id")),
     parent = NumberOf(At(project.entry, "namespace", "parent_id"));
  try {
    while (parent != 0 && !unplaced.empty()) {
      for (const Value& label : gitlab.List(fmt::format("/groups/{}/labels", group), "include_ancestor_groups=false")) {
        if (unplaced.erase(NumberOf(At(label, "id"))) > 0) project.label_groups[NumberOf(label["id"])] = group;
      }
      group = parent;
      parent = unplaced.empty()
                   ? 0
                   : NumberOf(At(gitlab.Get(fmt::format("/groups/{}", group), "with_projects=false"), "parent_id"));
    }
  } catch (const Denied&) {
    group = parent;  // A project's token cannot see its groups.
  }
  for (const Id label : unplaced) project.label_groups[label] = group;
}

}  // namespace

Id IdOfEntry(Id project, const ItemList& list, const Value& entry) { return ChildId(project, list.kind, IidOf(entry)); }

std::string FailureOfPart(GitLab& gitlab, const RemoteProject& project, const Error& error) {
  const Problem& problem = error.problem();
  try {
    gitlab.Get("/projects/" + std::to_string(project.id));
  } catch (const Denied&) {
    throw Error(problem);
  }
  return problem.what + (problem.cause.empty() ? "" : ": " + problem.cause);
}

ApiRecords Describe(const RemoteProject& project) {
  Value record = Pick(project.entry, {"description", "archived"});
  record["visibility_level"] = GetLakeTable("siphon_projects")
                                   .EnumValue("visibility_level", TextOf(At(project.entry, "visibility")))
                                   .value_or(0);
  return {.records = {{"project", record}}};
}

ApiRecords FetchSurroundings(GitLab& gitlab, RemoteProject& project) {
  Fetcher fetcher(gitlab, project, "/projects/" + std::to_string(project.id));
  for (const Value& member : fetcher.Children("members/all", {"siphon_members"})) {
    Value record = Pick(member, {"access_level", "created_at", "expires_at"});
    record["user_id"] = fetcher.User(member);
    fetcher.Add("project_members", record);
  }
  Entries labels = fetcher.Children("labels", {"siphon_labels"});
  try {
    FindLabelGroups(gitlab, project, labels);
  } catch (const Error& error) {
    fetcher.fetched.failure = FailureOfPart(gitlab, project, error);
    fetcher.fetched.unread.insert("siphon_labels");
    labels.clear();
  }
  for (const Value& label : labels) {
    const Value record = fetcher.Label(label);
    record.contains("group_id") ? static_cast<void>(fetcher.fetched.records.emplace_back("labels", record))
                                : fetcher.Add("labels", record);
  }
  for (const Value& milestone : fetcher.Children("milestones", {"siphon_milestones"}, "include_ancestors=true")) {
    At(milestone, "group_id").is_null()
        ? fetcher.Add("milestones", milestone)
        : static_cast<void>(fetcher.fetched.records.emplace_back("milestones", milestone));
  }
  const bool deploys = At(project.entry, "environments_access_level") != "disabled";
  for (const Value& environment : deploys ? fetcher.Children("environments", {"siphon_environments"}) : Entries())
    fetcher.Add("environments", environment);
  return std::move(fetcher.fetched);
}

ApiRecords FetchItem(GitLab& gitlab, const RemoteProject& project, const ItemList& list, const Value& entry,
                     const std::map<Id, Id>& merge_requests) {
  Fetcher fetcher(gitlab, project,
                  project.Below(fmt::format("{}/{}", list.endpoint, NumberOf(At(entry, list.number)))));
  const std::string_view kind = list.kind;
  if (kind == "issue") fetcher.Issue(entry, merge_requests);
  if (kind == "merge request") fetcher.MergeRequest(entry, merge_requests);
  if (kind == "pipeline") fetcher.Pipeline(entry);
  if (kind == "deployment") fetcher.Deployment(entry);
  return std::move(fetcher.fetched);
}

}  // namespace weft
