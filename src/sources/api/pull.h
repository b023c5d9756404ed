// Brings groups and projects from GitLab's REST API into the lake. It can be killed at any point.
#pragma once

#include <functional>
#include <stop_token>

#include "store/store.h"

namespace weft {

struct PullOptions {
  std::string url, token, ca_file;
  std::vector<std::string> paths;
  Micros listing_period = kDay;  // Only a full listing finds deletions.
  std::size_t concurrency = 8;
  bool full = false;         // List everything now.
  bool accept_role = false;  // Go on although the token sees less than before.
  bool renames_confirmed = false;
  std::stop_token stop;
  std::function<void()> before_removing_demo;
  std::function<void(std::size_t done, std::size_t all)> progress;
};

struct PullReport {
  std::vector<Id> projects;
  std::uint64_t fetched = 0, removed = 0, requests = 0, lake_rows_written = 0;
  std::vector<std::string> problems;  // What could not be read, and was left as it is.
  std::size_t lost_projects = 0;
};

PullReport Pull(const Database& lake, const Database& graph, const PullOptions& options);

// Removes what the lake holds of the projects at or below those paths. Returns how many there were.
std::size_t ForgetPulled(const Database& lake, const std::vector<std::string>& paths);

struct PullStatus {
  std::string path;
  Micros pulled_at = 0;
  std::string problem;
};

std::vector<PullStatus> ReadPullStatus(const Database& lake);

}  // namespace weft
