// Loads project exports into the lake.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "store/store.h"

namespace weft {

struct ImportOptions {
  std::vector<std::string> files;
  std::string path;  // The project's full path; empty to infer it.
  std::string url;   // The instance's; may be empty.
  std::function<void()> before_removing_demo;
  bool renames_confirmed = false;
};

struct ImportedProject {
  std::string file;
  Id id = 0;
  std::string path;
  std::string path_source;
  std::vector<std::pair<std::string, std::uint64_t>> counts;  // By singular noun.
};

struct ImportReport {
  std::vector<ImportedProject> projects;
  std::vector<std::pair<std::string, std::uint64_t>> removed;  // What the store had and the exports lack.
  std::uint64_t lake_rows_written = 0;
  bool replaced_demo = false;
};

// Reads and checks every file before it changes anything, so one bad file leaves the store as it was.
// `graph` is written only to remove the demo.
ImportReport Import(const Database& lake, const Database& graph, const ImportOptions& options);

}  // namespace weft
