// How far each pipeline has come in each namespace, and so what a pass must do.
//
//   global.<pipeline>, ns.<root>.<pipeline>   A watermark. With no row, or with a cursor, the scope is derived whole.
//   dispatch.<pipeline>                       The watermark of every namespace whose own row is no newer than this
//                                             one, so that an idle pass need not touch them all.
//   dispatch.<pipeline>.writing               Present while writes that belong together are under way.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "ontology/ontology.h"
#include "store/block_writer.h"

namespace weft {

// A global pipeline has this one root.
constexpr Id kGlobalRoot = 0;

struct Plan {
  Ids rebuild;        // The roots to derive whole.
  Ids update;         // The roots to follow changes in,
  Micros since = 0;   // from this time on.
  Ids unsettled;      // The roots whose nodes may have come or gone without the others noticing.
  Ids frozen;         // The roots that have a checkpoint and are no longer enabled.
  bool whole = true;  // Whether the pass covers every enabled root.
};

// Thread-safe.
class Checkpoints {
 public:
  // `watermark` is the lake's clock, read before anything else of the lake.
  Checkpoints(Database graph, Micros watermark);

  // Forgets the pipeline's progress if it was made under another definition. `only_root` is 0 for all.
  Plan PlanFor(const Pipeline& pipeline, Id fingerprint, const Ids& enabled, Id only_root);

  // Makes the next pass rebuild the pipeline, unless this one finishes it.
  void BeginWriting(const Pipeline& pipeline);
  // Call once the plan's rows are durable. Takes effect at the next Save.
  void Finish(const Pipeline& pipeline, const Plan& plan, bool found_changes);
  void Save();

 private:
  struct Entry {
    Micros watermark = 0;
    Micros version = 0;
    bool live = false;
    bool interrupted = false;
  };

  struct Progress {
    std::map<Id, Entry> roots;
    Entry dispatch;
    Entry writing;
    Id fingerprint = 0;
  };

  Entry* EntryFor(std::string_view key);
  void Put(const std::string& key, Entry& entry, bool live, std::string_view cursor = "");
  void Flush();

  Database graph_;
  Micros watermark_;
  Micros started_;  // By the graph's clock.
  std::mutex mutex_;
  std::map<std::string, Progress, std::less<>> pipelines_;
  BlockWriter pending_;
  BlockWriter pending_definitions_;
};

}  // namespace weft
