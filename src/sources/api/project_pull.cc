#include "sources/api/project_pull.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"

namespace weft {
namespace {

using Value = GitLab::Value;

constexpr std::size_t kBatch = 200;
constexpr Micros kOverlap = 2 * kMinute;
// A note moves its item's updated_at at most once a minute.
constexpr Micros kQuietNotes = 70 * kSecond;
// GitLab's least roles that see confidential items and internal notes, from version 17.7 and before it.
constexpr std::int64_t kPlanner = 15, kReporter = 20;
// Besides the lists of items.
constexpr const char* kLabels = "labels";
constexpr const char* kParts = "parts";
constexpr const char* kSweep = "sweep";

// Deleting a comment, or renaming a label, need not move updated_at. Other fields change with no news for weft.
std::int64_t DigestOf(const Value& entry) {
  std::string text;
  for (const char* key : {"updated_at", "state", "status", "title", "user_notes_count", "labels", "sha"})
    text += At(entry, key).dump();
  for (const char* key : {"assignees", "reviewers"}) {
    for (const Value& user : At(entry, key)) text += At(user, "id").dump() + key;
  }
  return StableId(text + At(entry, "milestone", "id").dump() + At(entry, "author", "id").dump());
}

// 1 for none.
std::int64_t RoleOf(const Value& project) {
  const auto level = [&](const char* where) { return NumberOf(At(At(project, "permissions"), where, "access_level")); };
  return std::max<std::int64_t>({1, level("project_access"), level("group_access")});
}

// An administrator or auditor does, without being a member.
bool SeesEverything(GitLab& gitlab) try {
  const Value user = gitlab.Get("/user");
  return At(user, "is_admin") == true || At(user, "is_auditor") == true;
} catch (const Denied&) {
  return false;
}

}  // namespace

std::string ProblemsOf(const std::map<std::string, ListState>& lists) {
  std::vector<std::string> problems;
  for (const auto& [name, state] : lists) {
    if (!state.problem.empty()) problems.push_back(state.problem);
  }
  return Join(problems, "; ");
}

ProjectPull::ProjectPull(const Database& lake, GitLab& gitlab, const PullOptions& options, RemoteProject project,
                         std::map<std::string, ListState> lists)
    : gitlab_(gitlab),
      options_(options),
      project_(std::move(project)),
      stored_(lake, project_.id),
      lists_(std::move(lists)),
      is_new_(lists_.empty()) {}

// Confidential items and internal notes would then look deleted.
bool ProjectPull::RoleFell() {
  try {
    if (!project_.entry.contains("permissions"))
      project_.entry = gitlab_.Get("/projects/" + std::to_string(project_.id));
  } catch (const Denied&) {
    project_.entry["permissions"] = nullptr;
  }
  std::int64_t& before = lists_[PulledProject::kItself].mark;
  std::int64_t role = RoleOf(project_.entry);
  if (role < kReporter && SeesEverything(gitlab_)) role = kReporter;
  if (role < std::min(before, kReporter) && before >= kPlanner && !options_.accept_role) return true;
  before = role;
  return false;
}

void ProjectPull::List() {
  const std::map<std::string, ListState> before = lists_;
  ListState& itself = lists_[PulledProject::kItself];
  const bool full = options_.full || gitlab_.began() - itself.listed_at >= options_.listing_period;
  itself.problem.clear();
  const std::int64_t description = StableId(project_.path + Describe(project_).records[0].second.dump());
  saw_news_ = std::exchange(lists_[kParts].mark, description) != description || full;
  if (full) lists_[kParts].problem.clear();
  for (const ItemList& list : kItemLists) ListItems(list, full);
  if (saw_news_ && RoleFell()) {
    lists_ = before;
    lists_[PulledProject::kItself].problem =
        "the token's role fell, and it may see less; restore it, or repeat with --accept-role";
    refused_ = true;
    saw_news_ = false;
    waiting_.clear();
    gone_.clear();
    return;
  }
  if (saw_news_) {
    surroundings_ = FetchSurroundings(gitlab_, project_);
    Report(surroundings_.problems);
    // The next pull then finds the project changed.
    itself.problem = surroundings_.failure;
    if (!itself.problem.empty()) lists_[kParts].mark = 0;
    std::uint64_t labels = 0;
    for (const auto& [relation, record] : surroundings_.records)
      labels += relation == kLabels ? StableId(TextOf(record["title"])) : 0;
    // A label's id follows from its title, so a rename changes items that GitLab does not touch.
    if (std::exchange(lists_[kLabels].mark, static_cast<std::int64_t>(labels)) != static_cast<std::int64_t>(labels) &&
        !full) {
      for (std::size_t list = 0; list < 2; ++list) ListItems(kItemLists[list], true);
    }
  }
  if (full) itself.listed_at = gitlab_.began();
  itself.watermark = gitlab_.began();
  std::ranges::sort(waiting_, {}, &Waiting::updated_at);
  items_.reset();
}

void ProjectPull::ListItems(const ItemList& list, bool full) {
  ListState& state = lists_[list.name];
  state.problem.clear();
  if (At(project_.entry, list.feature) == "disabled") return;
  std::set<Id> listed;
  try {
    gitlab_.ListUpdated(project_.Below(list.endpoint), list.query,
                        full || state.watermark == 0 ? 0 : state.watermark - kOverlap, [&](const Value& entry) {
                          if (!items_) items_ = stored_.ReadItems();
                          const PulledItem item{
                              IdOfEntry(project_.id, list, entry), list.name,       NumberOf(At(entry, list.number)),
                              NumberOf(At(entry, "id")),           DigestOf(entry), gitlab_.began()};
                          const Micros updated_at = TimeOf(At(entry, "updated_at"));
                          const auto known = items_->find(item.id);
                          listed.insert(item.id);
                          // A killed pull may have stored it, and not got to its closings.
                          saw_news_ |= known == items_->end() || known->second.fetched_at > state.watermark;
                          if (known != items_->end() && known->second.digest == item.digest &&
                              known->second.fetched_at > updated_at + kQuietNotes)
                            return;
                          saw_news_ = true;
                          if (queued_.insert(item.id).second)
                            waiting_.push_back({item, &list, updated_at, entry.dump()});
                        });
  } catch (const Denied& denied) {
    state.problem = fmt::format("GitLab answered {} for {}", denied.status, list.name);
    return;
  } catch (const Error& error) {
    state.problem = FailureOfPart(gitlab_, project_, error);
    return;
  }
  state.watermark = gitlab_.began();
  if (full) FindGone(list, listed);
}

// An item that changed during the walk is missing from it too, so each is asked for.
void ProjectPull::FindGone(const ItemList& list, const std::set<Id>& listed) {
  if (!items_) items_ = stored_.ReadItems();
  for (const auto& [id, item] : *items_) {
    if (item.list != list.name || listed.contains(id) || queued_.contains(id)) continue;
    try {
      gitlab_.Get(project_.Below(fmt::format("{}/{}", list.endpoint, item.number)));
    } catch (const Denied& denied) {
      denied.status == 404 ? static_cast<void>(gone_.emplace_back(item, ApiRecords()))
                           : Report({fmt::format("GitLab answered 403 for some {}", list.name)});
    } catch (const Error& error) {
      Report({FailureOfPart(gitlab_, project_, error)});
    }
  }
}

void ProjectPull::Report(const std::set<std::string>& problems) {
  std::string& all = lists_[kParts].problem;
  for (const std::string& problem : problems) {
    if (all.find(problem) == std::string::npos) all += (all.empty() ? "" : "; ") + problem;
  }
}

void ProjectPull::AddMergeRequests(std::map<Id, Id>& ids) const {
  for (const Waiting& next : waiting_) {
    if (next.item.list == "merge requests") ids[next.item.gitlab_id] = next.item.id;
  }
}

void ProjectPull::Store(const std::vector<FetchedItem>& items) {
  // So that `status` and --forget know of it even if this pull never ends.
  if (is_new_ && !is_stored_) stored_.Save({{PulledProject::kItself, {}}});
  written_ += stored_.Store(project_, gitlab_.url(), surroundings_, items, options_.renames_confirmed);
  is_stored_ = true;
}

std::size_t ProjectPull::FetchSome(const std::map<Id, Id>& merge_requests, const std::function<void()>& after_each) {
  std::vector<FetchedItem> items(std::min(kBatch, waiting_.size()));
  std::vector<std::function<void()>> jobs;
  std::atomic<bool> failed = false;
  for (std::size_t i = 0; i < items.size(); ++i) {
    jobs.emplace_back([&, i] {
      if (failed) return;
      const Waiting& next = waiting_[waiting_.size() - 1 - i];
      try {
        items[i] = {next.item, FetchItem(gitlab_, project_, *next.list, Value::parse(next.entry), merge_requests)};
        if (std::string why = stored_.WhyUnreadable(project_, items[i].second); !why.empty())
          items[i].second = {.complete = false, .failure = std::move(why)};
      } catch (...) {
        failed = true;
        throw;
      }
      after_each();
    });
  }
  RunTogether(jobs, options_.concurrency);
  for (std::size_t i = 0; i < items.size(); ++i) {
    auto& [item, fetched] = items[i];
    Report(fetched.problems);
    // Without the list of labels, a group's cannot be told from the project's.
    if (surroundings_.unread.contains("siphon_labels")) fetched.complete = false;
    if (fetched.failure.empty()) continue;
    // The next pull lists it again.
    ListState& state = lists_[item.list];
    state.watermark = std::min(state.watermark, waiting_[waiting_.size() - 1 - i].updated_at);
    state.problem = fetched.failure;
  }
  const std::size_t taken = items.size();
  // What the lake has of an unreadable item stays.
  std::erase_if(items,
                [](const FetchedItem& item) { return item.second.records.empty() && !item.second.failure.empty(); });
  Store(items);
  waiting_.resize(waiting_.size() - taken);
  fetched_ += items.size();
  return taken;
}

void ProjectPull::Settle() {
  if (!saw_news_) return;
  if (!is_stored_ || !gone_.empty()) Store(gone_);
  const bool saw_all =
      std::ranges::all_of(kItemLists, [&](const ItemList& list) { return lists_[list.name].problem.empty(); });
  if (!saw_all || lists_[kSweep].watermark != 0) return;
  written_ += stored_.Sweep(project_);
  lists_[kSweep].watermark = gitlab_.began();
}

void ProjectPull::Finish(PullReport& report) {
  stored_.Save(lists_);
  report.fetched += fetched_;
  report.removed += gone_.size();
  report.lake_rows_written += written_;
  report.lost_projects += refused_ ? 1 : 0;
  if (const std::string problems = ProblemsOf(lists_); !problems.empty())
    report.problems.push_back(project_.path + ": " + problems);
}

}  // namespace weft
