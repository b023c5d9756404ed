#include "sources/api/pull.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/url.h"
#include "notes/reference.h"
#include "sources/addresses.h"
#include "sources/api/project_pull.h"
#include "sources/publish.h"
#include "store/lease.h"
#include "store/staging.h"

namespace weft {
namespace {

using Value = GitLab::Value;

bool IsUnder(const std::string& path, const std::string& above) {
  return (Lower(path) + "/").starts_with(Lower(above) + "/");
}

std::string CheckedUrl(const PullOptions& options) {
  const std::string url = InstanceUrl(options.url);
  if (options.token.empty() || options.token.find_first_of(" \t\r\n") != std::string::npos) {
    throw Error(
        {.what = options.token.empty() ? "GitLab shows notes only to a token, and none is given"
                                       : "the token has a space or several lines",
         .fix = "create one with the read_api scope, and put it in GITLAB_TOKEN or name its file with --token-file"});
  }
  return url;
}

// Returns whether the lake was already known to hold this instance, so that a new name can only be a rename.
bool AdmitInstance(const Database& lake, const Database& graph, const std::string& url, const PullOptions& options) {
  const Lease lease(lake);
  Registry registry(lake);
  registry.RequireOwnGraph(graph);
  const bool known = registry.url() == url || registry.empty();
  registry.AdmitUrl(url, options.renames_confirmed);
  if (registry.holds_demo() && options.before_removing_demo) options.before_removing_demo();
  if (registry.holds_demo()) EmptyLakeAndGraph(lake, graph);
  return known;
}

class Puller {
 public:
  Puller(const Database& lake, const PullOptions& options)
      : lake_(lake), options_(options), gitlab_(CheckedUrl(options), options.token, options.ca_file, options.stop) {}

  PullReport Run(const Database& graph) {
    const Lease turn(lake_, kPullLease);
    states_ = PulledProject::ReadStates(lake_);
    {
      Registry registry(lake_);
      registry.AdmitUrl(gitlab_.url(), options_.renames_confirmed);
      for (const std::string& path : options_.paths) Find(GivenPath(path, gitlab_.url()), registry);
    }
    options_.renames_confirmed |= AdmitInstance(lake_, graph, gitlab_.url(), options_);
    std::vector<std::unique_ptr<ProjectPull>> pulls;
    std::vector<std::function<void()>> listings;
    for (auto& [id, project] : projects_) {
      ProjectPull& pull =
          *pulls.emplace_back(std::make_unique<ProjectPull>(lake_, gitlab_, options_, std::move(project), states_[id]));
      listings.emplace_back([&pull] { pull.List(); });
      report_.projects.push_back(id);
    }
    RunTogether(listings, options_.concurrency);
    Fetch(pulls);
    report_.requests = gitlab_.requests();
    return report_;
  }

 private:
  void Add(const Value& entry) {
    const RemoteProject project{NumberOf(At(entry, "id")), TextOf(At(entry, "path_with_namespace")), entry};
    if (project.id > 0 && IsPath(project.path) && !ParentPath(project.path).empty())
      return static_cast<void>(projects_.emplace(project.id, project));
    throw Error(
        {.what = gitlab_.url() + " gave a project with no id or path", .fix = "check that it is GitLab's address"});
  }

  bool TryProject(const std::string& name) try {
    Add(gitlab_.Get("/projects/" + PercentEncoded(name)));
    return true;
  } catch (const Denied&) {
    return false;
  }

  bool TryGroup(const std::string& path) try {
    for (const Value& entry : gitlab_.List("/groups/" + PercentEncoded(path) + "/projects",
                                           "include_subgroups=true&with_shared=false&order_by=id&sort=asc"))
      Add(entry);
    return true;
  } catch (const Denied&) {
    return false;
  }

  void Find(const std::string& path, const Registry& registry) {
    std::vector<Id> stored;
    for (const auto& [id, lists] : states_) {
      if (IsUnder(registry.PathOf(id), path) || registry.WasAt(id, path)) stored.push_back(id);
    }
    const bool is_group = ParentPath(path).empty() || (!stored.empty() && registry.ProjectAt(path) == 0);
    const bool found = (!is_group && TryProject(path)) || TryGroup(path);
    if (!found && stored.empty()) {
      throw Error({.what = fmt::format("{} shows this token no project or group {}", gitlab_.url(), path),
                   .fix = "check the path, and that the token's user is a member; name personal projects one by one"});
    }
    // One that is no longer there has moved, or cannot be told from one that is hidden.
    for (const Id id : stored) {
      if (projects_.contains(id) || TryProject(std::to_string(id))) continue;
      std::string& problem = states_[id][PulledProject::kItself].problem =
          "it is deleted, or the token has lost access; if it is deleted, pull it with --forget";
      PulledProject(lake_, id).Save(states_[id]);
      report_.problems.push_back(registry.PathOf(id) + ": " + problem);
      ++report_.lost_projects;
    }
  }

  // Always from the project whose next item is the most recent.
  void Fetch(const std::vector<std::unique_ptr<ProjectPull>>& pulls) {
    std::size_t all = 0, done = 0;
    for (const auto& pull : pulls) all += pull->waiting();
    std::map<Id, Id> merge_requests = all == 0 ? std::map<Id, Id>() : PulledProject::ReadMergeRequests(lake_);
    for (const auto& pull : pulls) pull->AddMergeRequests(merge_requests);
    std::mutex mutex;
    const auto tick = [&] {
      const std::lock_guard lock(mutex);
      if (options_.progress) options_.progress(++done, all);
    };
    for (std::size_t left = all; left > 0;) {
      left -= (*std::ranges::max_element(pulls, {}, [](const auto& pull) {
                return pull->newest_waiting();
              }))->FetchSome(merge_requests, tick);
    }
    // Before the positions move, since nothing else would bring a killed pull back to it.
    if (std::ranges::any_of(pulls, [](const auto& pull) { return pull->saw_news(); })) {
      for (const auto& pull : pulls) pull->Settle();
      const Lease lease(lake_);
      Staging::DropLeftovers(lake_);
      report_.lake_rows_written += PublishShared(lake_, gitlab_.url());
    }
    for (const auto& pull : pulls) pull->Finish(report_);
  }

  const Database& lake_;
  PullOptions options_;
  GitLab gitlab_;
  std::map<Id, std::map<std::string, ListState>> states_;
  std::map<Id, RemoteProject> projects_;
  PullReport report_;
};

}  // namespace

PullReport Pull(const Database& lake, const Database& graph, const PullOptions& options) {
  return Puller(lake, options).Run(graph);
}

std::size_t ForgetPulled(const Database& lake, const std::vector<std::string>& paths) {
  const Lease turn(lake, kPullLease), lease(lake);
  const Registry registry(lake);
  std::size_t count = 0;
  for (const auto& [id, lists] : PulledProject::ReadStates(lake)) {
    const std::string stored = registry.PathOf(id);
    if (std::ranges::none_of(paths,
                             [&](const std::string& path) { return IsUnder(stored, GivenPath(path, registry.url())); }))
      continue;
    RemoveProject(lake, id);
    ++count;
  }
  PublishShared(lake, registry.url());
  return count;
}

std::vector<PullStatus> ReadPullStatus(const Database& lake) {
  std::vector<PullStatus> all;
  auto states = PulledProject::ReadStates(lake);
  if (states.empty()) return all;
  const Registry registry(lake);
  for (auto& [id, lists] : states)
    all.push_back({registry.PathOf(id), lists[PulledProject::kItself].watermark, ProblemsOf(lists)});
  std::ranges::sort(all, {}, &PullStatus::path);
  return all;
}

}  // namespace weft
