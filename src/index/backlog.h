// What a service has to do now. Finding out costs a few queries, however many namespaces there are.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/options.h"
#include "ontology/ontology.h"

namespace weft {

constexpr const char* kCleanupTask = "cleanup";

struct Backlog {
  struct Part {
    const Pipeline* pipeline = nullptr;
    Id root = 0;
    std::size_t index = 0, count = 0;
  };

  std::vector<const Pipeline*> to_follow;  // They have changes, or something to load.
  std::vector<Part> parts;
  std::map<std::string, Micros> lags;  // By pipeline.
  // These wait until nothing is loading.
  Ids to_purge;
  bool upgrade_to_finish = false;
  const Pipeline* to_audit = nullptr;
  bool cleanup_due = false;
};

struct Periods {
  Micros audit = kDay, cleanup = kDay;
};

// First creates or upgrades the graph's tables, and records which namespaces are enabled, if either is needed.
Backlog FindBacklog(const Database& lake, const Database& graph, const IndexOptions& options, const Periods& periods);

void RecordCleanup(const Database& graph);

}  // namespace weft
