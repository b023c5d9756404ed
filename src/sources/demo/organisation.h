// Acts as a GitLab instance does: each call leaves the rows and system notes that GitLab would.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sources/project_load.h"

namespace weft {

class Organisation {
 public:
  // Projects, users and items are given by their position in the order they were made.
  using Handle = std::size_t;

  Organisation(Database lake, Micros start) : lake_(std::move(lake)), now_(start) {}

  void Wait(Micros time) { now_ += time; }
  Handle AddUser(const Account& account);
  // Every user so far becomes a member.
  Handle AddProject(const std::string& path, const std::string& description, Handle maintainer);

  Handle OpenIssue(Handle project, Handle author, const std::string& title, std::optional<Handle> assignee);
  // Its description closes `issue`.
  Handle OpenMergeRequest(Handle project, Handle author, const std::string& title, Handle issue, Handle reviewer);
  void Push(Handle request, const std::vector<std::string>& titles);
  void Approve(Handle request, Handle user);
  // Also closes its issue.
  void Merge(Handle request, Handle user);
  void Reopen(Handle issue, Handle user);
  // `text` has `{}` where the reference to `mentioned` goes.
  void Comment(Handle item, Handle author, const std::string& text, std::optional<Handle> mentioned = std::nullopt);
  void Link(Handle item, Handle other, Handle user, bool blocks);
  void CloseAsDuplicate(Handle item, Handle original, Handle user);
  // For something in a project that the lake does not hold.
  void MentionFromOutside(Handle item, Handle user, const std::string& reference);

  void AddLabel(Handle item, const std::string& title);
  void Plan(Handle item, const std::string& milestone);
  void AddChild(Handle parent, Handle child, Handle user);

  // In delivery.cc. Pushes and merges run pipelines by themselves.
  // Ships to production what was merged since the last time.
  void Deploy(Handle project, Handle user);
  // The latest pipeline of one project starts one in another.
  void Trigger(Handle upstream, Handle downstream, Handle user);

  // In security.cc. Both are the work of the project's latest pipeline.
  void Publish(Handle project, const std::string& package, const std::string& version);
  // A scan finds a weakness in a version of a package, and `fix` is opened for it.
  void FindVulnerability(Handle project, const std::string& title, const std::string& package,
                         const std::string& version, Handle fix);

  [[nodiscard]] std::string FullReference(Handle item) const;
  std::vector<ProjectLoad> Finish();

 private:
  struct Item {
    Id id = 0;
    Handle project = 0;
    bool is_request = false;
    std::int64_t iid = 0;
    std::string title, description, merge_sha;
    Handle author = 0;
    std::string_view state = "opened";
    Micros created_at = 0, updated_at = 0;
    std::optional<Micros> ended_at;
    std::optional<Id> ended_by;
    Handle closes = 0;
    std::optional<Id> milestone, head_pipeline, latest_diff;
  };

  struct Delivery {
    std::int64_t pipelines = 0, deployments = 0;
    Id last_pipeline = 0, last_job = 0, environment = 0;
    std::string head;  // Of the main branch.
    std::vector<Handle> undeployed;
  };

  Id RunPipeline(Handle project, Handle user, const std::string& sha, const char* source,
                 std::optional<Handle> request);
  Id RunJob(Handle project, Handle user, Id stage, const char* name, bool passes, Micros start);
  void AddVersion(Handle request, const std::string& sha);
  // The id of what a project has once by that name, and whether this is the first time.
  std::pair<Id, bool> Once(Handle project, const std::string& name);

  Handle AddItem(Handle project, Handle author, const std::string& title, bool is_request);
  [[nodiscard]] std::string PathFrom(Handle project, Handle reader) const;
  [[nodiscard]] std::string Reference(Handle item, Handle from) const;
  [[nodiscard]] std::string Noun(Handle item) const { return items_[item].is_request ? "merge request" : "issue"; }
  void Note(Handle item, Handle author, std::string_view action, const std::string& text);
  void ChangeState(Handle item, Handle user, std::string_view state, std::optional<Id> cause = std::nullopt);
  LakeWriter& RowsOf(Handle item) { return *projects_[items_[item].project].rows; }
  std::string NewSha();
  Id NewId() { return ++last_id_; }
  static Id UserId(Handle user) { return static_cast<Id>(user) + 1; }

  Database lake_;
  Micros now_;
  Id last_id_ = 0;
  std::vector<Account> users_;
  std::vector<ProjectLoad> projects_;
  std::vector<Item> items_;
  std::map<std::pair<Handle, bool>, std::int64_t> last_iid_;
  std::map<Handle, Delivery> deliveries_;
  std::set<Id> named_;
};

}  // namespace weft
