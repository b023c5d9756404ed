// How far each pipeline has come in each namespace, and so what a pass must do.
//
//   global.<pipeline>, ns.<root>.<pipeline>   No row: derive the scope whole. A cursor: go on with that. Else follow
//                                             changes from the watermark.
//   dispatch.<pipeline>                       The watermark of every finished namespace whose own row is no newer than
//                                             this one, so that an idle pass need not touch them all.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "index/namespaces.h"
#include "index/ranges.h"
#include "store/block_writer.h"

namespace weft {

// A global pipeline has this one root.
constexpr Id kGlobalRoot = 0;

struct Progress {
  enum class State : std::uint8_t { kNew, kLoading, kCorrupt, kFinished };

  State state = State::kNew;
  Micros watermark = 0;  // Changes up to here are in the graph, as far as it is loaded.
  std::string cursor;    // The path where loading goes on.
};

struct Plan {
  Ids rebuild;                       // The roots to derive whole,
  std::map<Id, std::string> resume;  // and those to derive from a path on.
  Ids update;                        // The roots to follow changes in, the resumed ones too,
  Micros since = 0;                  // from this time on.
  Ids switched;                      // The roots that were enabled or disabled since then.
  bool whole = true;                 // Whether it covers every enabled root.

  [[nodiscard]] bool loads() const { return !rebuild.empty() || !resume.empty(); }
};

// Thread-safe. Only Save writes.
class Checkpoints {
 public:
  // `watermark` is the lake's clock, read before anything else of the lake.
  Checkpoints(Database graph, Micros watermark);

  [[nodiscard]] Progress ProgressOf(const Pipeline& pipeline, Id root);
  [[nodiscard]] std::string LastErrorOf(const Pipeline& pipeline);

  // Whether a pass has ever planned it.
  [[nodiscard]] bool HasRun(const Pipeline& pipeline);

  // Forgets the pipeline's progress if it was made under another definition, and opens the roots to rebuild.
  Plan PlanFor(const Pipeline& pipeline, Id fingerprint, const NamespaceStates& namespaces,
               const IndexOptions& options);

  // Call these once the rows are durable.
  void Advance(const Pipeline& pipeline, const Plan& plan, const Range& range);
  void AdvanceWindow(const Pipeline& pipeline, const Plan& plan, Micros followed);
  void Finish(const Pipeline& pipeline, const Plan& plan, bool found_changes);
  void Fail(const Pipeline& pipeline, const std::string& error);
  void Save();

 private:
  struct Entry {
    Micros watermark = 0;
    Micros version = 0;
    bool live = false;
    std::string cursor;
  };

  struct Record {
    std::map<Id, Entry> roots;
    Entry dispatch;
    Id fingerprint = 0;
    std::string last_error;
  };

  Entry* EntryFor(std::string_view key);
  static Progress Interpret(const Record& record, Id root);
  void Put(const std::string& key, Entry& entry, Micros watermark, const std::string& cursor = "");

  Database graph_;
  Micros watermark_;
  Micros version_;  // By the graph's clock.
  bool broken_ = false;
  std::mutex mutex_;
  std::map<std::string, Record, std::less<>> pipelines_;
  BlockWriter pending_;
  std::map<std::string, const Record*> pending_records_;
};

}  // namespace weft
