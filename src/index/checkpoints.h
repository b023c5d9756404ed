// How far each pipeline has come in each namespace, and so what a pass must do.
//
//   global.<pipeline>, ns.<root>.<pipeline>   No row: derive the scope whole. A cursor: go on with that. Else follow
//                                             changes from the watermark.
//   dispatch.<pipeline>                       The watermark of every finished namespace whose own row is no newer than
//                                             this one, so that an idle pass need not touch them all.
//   ns.<root>.<pipeline>.p<i>of<n>            One part of a load that workers share. The root's own cursor lists them.
//   task.<name>                               When scheduled work last began, and its cursor.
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

std::string KeyOf(const Pipeline& pipeline, Id root);

struct Progress {
  enum class State : std::uint8_t { kNew, kLoading, kCorrupt, kFinished, kSplit };

  State state = State::kNew;
  Micros watermark = 0;  // Changes up to here are in the graph, as far as it is loaded.
  std::string cursor;    // The path where loading goes on.
  // Of a split load: how many parts it has, and what is left of those that are not done.
  std::size_t part_count = 0;
  std::map<std::size_t, Stretch> parts;
};

struct Plan {
  Ids rebuild;                       // The roots to derive whole,
  std::map<Id, std::string> resume;  // and those to derive from a path on.
  Ids update;                        // The roots to follow changes in, the resumed ones too,
  Micros since = 0;                  // from this time on.
  Ids switched;                      // The roots that were enabled or disabled since then.
  bool whole = true;                 // Whether it covers every enabled root.
  std::map<Id, Progress> split;      // The roots that it leaves to workers.
  Ids corrupt;                       // Those among `rebuild` whose cursor could not be read.
  // The pass that last finished the pipeline and the batches that it saw, unless some root is behind that pass.
  Micros finished_at = 0;
  Ids finished;

  [[nodiscard]] bool loads() const { return !rebuild.empty() || !resume.empty(); }
};

// Thread-safe. Only Save writes.
class Checkpoints {
 public:
  // `watermark` is the lake's clock, read before anything else of the lake.
  // With `only`, it knows no other pipeline.
  Checkpoints(Database graph, Micros watermark, const std::string& only = "");

  [[nodiscard]] Progress ProgressOf(const Pipeline& pipeline, Id root);
  [[nodiscard]] std::string LastErrorOf(const Pipeline& pipeline);

  // 0 if no pass has ever planned it.
  [[nodiscard]] Id FingerprintOf(const Pipeline& pipeline);
  // Its watermark is 0 if it has never run.
  [[nodiscard]] Progress TaskOf(const std::string& name);
  void RecordTask(const std::string& name, Micros began, const std::string& cursor = "");

  // Forgets the pipeline's progress if it was made under another definition, and opens the roots to rebuild.
  Plan PlanFor(const Pipeline& pipeline, Id fingerprint, const NamespaceStates& namespaces,
               const IndexOptions& options);

  // Call these once the rows are durable.
  void Advance(const Pipeline& pipeline, const Plan& plan, const Range& range);
  void AdvanceWindow(const Pipeline& pipeline, const Plan& plan, Micros followed);
  void SplitLoad(const Pipeline& pipeline, Id root, const std::vector<std::string>& starts);
  void AdvancePart(const Pipeline& pipeline, Id root, const Progress& load, std::size_t part, const Range& range);
  // A root's own row is brought up to date if it is older than `refresh`, although the dispatch row covers it.
  void Finish(const Pipeline& pipeline, const Plan& plan, std::optional<Micros> refresh, const Ids& batches);
  void Fail(const Pipeline& pipeline, const std::string& error);
  void Save();

 private:
  struct Entry {
    Micros watermark = 0;
    Micros version = 0;
    bool live = false, stored = false;
    std::string cursor;
  };

  struct Record {
    std::map<Id, Entry> roots;
    std::map<Id, std::map<std::string, Entry>> parts;  // By the end of the key, such as p0of5.
    Entry dispatch, task;
    Micros finished_at = 0;
    std::string finished_batches;
    Id fingerprint = 0;
    std::string last_error;
  };

  Entry* EntryFor(std::string_view key);
  static Progress Interpret(const Record& record, Id root);
  void ForgetParts(const Pipeline& pipeline, Id root);
  void Put(const std::string& key, Entry& entry, Micros watermark, const std::string& cursor = "");

  Database graph_;
  Micros watermark_;
  Micros version_;  // By the graph's clock.
  bool broken_ = false;
  std::mutex mutex_;
  std::map<std::string, Record, std::less<>> pipelines_;
  BlockWriter pending_;
  std::vector<std::string> replaced_;  // The pending keys that had a live row when the pass began.
  std::map<std::string, const Record*> pending_records_;
};

}  // namespace weft
