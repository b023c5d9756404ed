// Fetches what hangs on an item, and writes it all as an export would, so that one reader serves both sources.
#pragma once

#include <array>
#include <map>
#include <set>

#include "base/error.h"
#include "base/ids.h"
#include "sources/api/gitlab.h"

namespace weft {

struct ItemList {
  const char* name;      // In the lake's record of pulls.
  const char* endpoint;  // Below a project.
  const char* query;
  const char* feature;   // The project's field that says whether it has any.
  const char* relation;  // As RecordReader knows it.
  const char* kind;      // As ChildId knows it.
  const char* number;    // The field that an item's address ends in.
};

constexpr auto kItemLists = std::to_array<ItemList>({
    {"issues", "issues", "state=all&with_labels_details=true", "issues_access_level", "issues", "issue", "iid"},
    {"merge requests", "merge_requests", "state=all&with_labels_details=true", "merge_requests_access_level",
     "merge_requests", "merge request", "iid"},
    {"pipelines", "pipelines", "", "builds_access_level", "ci_pipelines", "pipeline", "id"},
    {"child pipelines", "pipelines", "source=parent_pipeline", "builds_access_level", "ci_pipelines", "pipeline", "id"},
    {"deployments", "deployments", "", "environments_access_level", "deployments", "deployment", "id"},
});

// What became of one or more requests.
struct ApiRecords {
  using Value = GitLab::Value;

  std::vector<std::pair<std::string, Value>> records;  // With their relations.
  std::set<std::string> unread;                        // The lake's tables that it can say nothing about.
  std::set<std::string> problems;
  bool complete = true;
  std::string failure;  // What went wrong that may go right next time.
};

struct RemoteProject {
  Id id = 0;
  std::string path;
  GitLab::Value entry;
  std::map<Id, Id> label_groups;  // From a group label to its group. FetchSurroundings fills it.

  [[nodiscard]] std::string Below(const std::string& rest) const {
    return "/projects/" + std::to_string(id) + "/" + rest;
  }
};

// The lake's id of an entry of that list.
Id IdOfEntry(Id project, const ItemList& list, const GitLab::Value& entry);

// What to report of a request that failed, so that it holds up nothing else. Throws if the project fails too.
std::string FailureOfPart(GitLab& gitlab, const RemoteProject& project, const Error& error);

// The project itself; and with it members, labels, milestones and environments.
ApiRecords Describe(const RemoteProject& project);
ApiRecords FetchSurroundings(GitLab& gitlab, RemoteProject& project);

// `merge_requests` maps GitLab's ids to the lake's.
ApiRecords FetchItem(GitLab& gitlab, const RemoteProject& project, const ItemList& list, const GitLab::Value& entry,
                     const std::map<Id, Id>& merge_requests);

}  // namespace weft
