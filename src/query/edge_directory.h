// Under which paths of gl_edge each node has edges, for a process that answers many questions.
//
// With it, finding a node's edges is a few lookups by sort key in place of a scan. It is kept for each of ClickHouse's
// parts. A part never changes, so nothing here can go stale: a part that is not known yet is just scanned.
#pragma once

#include <future>
#include <map>
#include <mutex>
#include <optional>

#include "store/store.h"

namespace weft {

// Thread-safe.
class EdgeDirectory {
 public:
  // Parts with fewer rows are quicker to scan than to learn.
  explicit EdgeDirectory(Database graph, std::int64_t smallest_part = 50'000)
      : graph_(std::move(graph)), smallest_part_(smallest_part) {}

  // Not users, projects and the like, which have edges nearly everywhere, nor comments, which are too many.
  static bool Covers(const std::string& type);

  struct Hints {
    std::vector<std::string> paths;  // Hold every edge that the nodes have in `parts`, and perhaps some others.
    std::vector<std::string> parts;
    bool has_all_parts = true;
  };
  // Starts to learn any large new part, in the background.
  Hints Find(Store& store, const std::vector<Id>& nodes);
  // Returns once the parts of this moment are known.
  void CatchUp();

 private:
  struct Part {
    std::string name;
    std::int64_t rows = 0;
  };
  struct Listing {
    std::vector<std::string> paths;
    std::vector<std::uint64_t> entries;  // Sorted: a node's hash, then the position of a path.
  };
  // By name, size and time, since a table that is made again uses the same names.
  using Parts = std::map<std::string, Part>;

  [[nodiscard]] Parts ListParts(Store& store) const;
  [[nodiscard]] std::optional<Listing> Read(const Part& part) const;
  void Learn(const Parts& parts);

  const Database graph_;
  const std::int64_t smallest_part_;
  std::mutex mutex_;
  std::map<std::string, Listing> known_;
  std::shared_future<void> learning_;  // Last, so that it ends before the rest does.
};

}  // namespace weft
