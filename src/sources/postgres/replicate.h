// Keeps the lake a copy of GitLab's PostgreSQL. It can be killed at any point.
#pragma once

#include <functional>
#include <map>
#include <stop_token>

#include "store/store.h"

namespace weft {

struct ReplicateOptions {
  std::map<std::string, std::string> urls;  // By main, and ci and sec where they are apart.
  std::string gitlab_url;
  std::vector<std::string> groups;  // The top-level namespaces to enrol; all if empty.
  bool once = false;                // Return on reaching what was committed at the start.
  bool resync = false;
  bool replace = false;  // Empty a store that another source filled.
  std::stop_token stop;
  std::function<void()> before_removing_demo;
};

struct ReplicateReport {
  std::uint64_t copied = 0, changes = 0;
};

ReplicateReport Replicate(const Database& lake, const Database& graph, const ReplicateOptions& options);

// Removes the slots, and each publication that no other slot of weft's needs. `forget` also empties the store.
void StopReplicating(const Database& lake, const Database& graph, const ReplicateOptions& options, bool forget);

struct SlotStatus {
  std::string database, slot;
  std::int64_t retained_bytes = 0;  // -1 if the slot is gone.
  Micros measured_at = 0, saved_at = 0;
};

struct ReplicationStatus {
  std::vector<SlotStatus> slots;
  std::vector<std::string> absent_tables, problems;
  std::vector<std::string> skips;  // Those of the problems that leave a table out.
};

// A database with no URL is as it was when last replicated.
ReplicationStatus ReadReplicationStatus(const Database& lake, const std::map<std::string, std::string>& urls = {});

}  // namespace weft
