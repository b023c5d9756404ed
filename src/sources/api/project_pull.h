// One pull of one project: list what changed, fetch it in batches, then move the positions.
#pragma once

#include "sources/api/pull.h"
#include "sources/api/pulled.h"

namespace weft {

std::string ProblemsOf(const std::map<std::string, ListState>& lists);

class ProjectPull {
 public:
  ProjectPull(const Database& lake, GitLab& gitlab, const PullOptions& options, RemoteProject project,
              std::map<std::string, ListState> lists);

  // Writes nothing.
  void List();
  [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }
  [[nodiscard]] Micros newest_waiting() const { return waiting_.empty() ? -1 : waiting_.back().updated_at; }
  [[nodiscard]] bool saw_news() const { return saw_news_; }
  void AddMergeRequests(std::map<Id, Id>& ids) const;

  // Stores a batch, and returns its size.
  std::size_t FetchSome(const std::map<Id, Id>& merge_requests, const std::function<void()>& after_each);
  // Stores what no batch has, and removes what is gone.
  void Settle();
  void Finish(PullReport& report);

 private:
  struct Waiting {
    PulledItem item;
    const ItemList* list;
    Micros updated_at;
    std::string entry;  // As text, which takes far less memory.
  };

  bool RoleFell();
  void ListItems(const ItemList& list, bool full);
  void FindGone(const ItemList& list, const std::set<Id>& listed);
  void Store(const std::vector<FetchedItem>& items);
  void Report(const std::set<std::string>& problems);

  GitLab& gitlab_;
  const PullOptions& options_;
  RemoteProject project_;
  PulledProject stored_;
  std::map<std::string, ListState> lists_;
  std::optional<std::map<Id, PulledItem>> items_;
  ApiRecords surroundings_;       // Fetched once there is news.
  std::vector<Waiting> waiting_;  // Oldest first.
  std::set<Id> queued_;
  std::vector<FetchedItem> gone_;
  bool is_new_;
  bool saw_news_ = false, refused_ = false, is_stored_ = false;
  std::uint64_t fetched_ = 0, written_ = 0;
};

}  // namespace weft
