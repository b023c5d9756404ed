// What the lake holds of one pulled project, and the writes that change it. Each write takes the lake's lease.
#pragma once

#include "sources/api/records.h"
#include "store/store.h"

namespace weft {

struct ListState {
  Micros watermark = 0, listed_at = 0;
  std::int64_t mark = 0;
  std::string problem;
};

struct PulledItem {
  Id id = 0;
  std::string list;
  std::int64_t number = 0, gitlab_id = 0, digest = 0;
  Micros fetched_at = 0;
};

// An item that is complete with no records is gone.
using FetchedItem = std::pair<PulledItem, ApiRecords>;

class PulledProject {
 public:
  static constexpr const char* kItself = "project";

  PulledProject(Database lake, Id project) : lake_(std::move(lake)), project_(project) {}

  [[nodiscard]] std::map<Id, PulledItem> ReadItems() const;
  // Empty if Store can take these records.
  [[nodiscard]] std::string WhyUnreadable(const RemoteProject& project, const ApiRecords& fetched) const;
  // Stores the project, its surroundings and those items. Returns the number of versions written.
  std::uint64_t Store(const RemoteProject& project, const std::string& url, const ApiRecords& surroundings,
                      const std::vector<FetchedItem>& items, bool renames_confirmed);
  // Removes the rows that hang on no pulled item, which another source left.
  std::uint64_t Sweep(const RemoteProject& project);
  void Save(const std::map<std::string, ListState>& lists);

  // By project and list.
  static std::map<Id, std::map<std::string, ListState>> ReadStates(const Database& lake);
  // From GitLab's ids to the lake's.
  static std::map<Id, Id> ReadMergeRequests(const Database& lake);

 private:
  Database lake_;
  Id project_;
};

}  // namespace weft
