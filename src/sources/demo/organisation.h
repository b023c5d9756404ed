// Acts as a GitLab instance does: each call leaves the rows and system notes that GitLab would.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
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
  };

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
};

}  // namespace weft
