// One of GitLab's databases: its slot, the copies of its tables, and its stream of changes.
#pragma once

#include <deque>
#include <stop_token>

#include "base/pause.h"
#include "sources/postgres/catalog.h"
#include "sources/postgres/derived.h"
#include "sources/postgres/pgoutput.h"

namespace weft {

class Follower {
 public:
  // `name` is main, ci or sec.
  Follower(std::string name, std::string url, std::vector<const LakeTable*> tables, Database lake, Ledger& ledger,
           Derived& derived);

  // Makes the publication and the slot, and copies each table that the stream alone would not make right.
  // Returns the number of rows copied.
  std::uint64_t Prepare(bool resync, const std::stop_token& stop);
  void StartStream();
  // Takes what has come, up to a batch. Returns whether anything had.
  bool Read();
  // Asks how far the server has read, unless it has reached where the log stood at the start.
  void Prod();

  // In this order, with the ledger saved before the last.
  void Flush();
  void Record();
  void Confirm();

  [[nodiscard]] bool full() const;
  [[nodiscard]] bool has_changes() const { return unsaved_; }
  [[nodiscard]] bool caught_up() const { return position_ >= goal_; }
  [[nodiscard]] std::uint64_t changes() const { return changes_; }
  [[nodiscard]] int socket() const { return stream_->socket(); }
  [[nodiscard]] bool SchemaChanged();

 private:
  struct Arriving {
    std::string name;
    std::ptrdiff_t place = -1;  // In the lake's row.
    bool is_bytea = false;
  };

  struct Target {
    SourceTable source;
    std::unique_ptr<ChangeWriter> writer;
    std::uint64_t copied_at = 0;  // The copy holds every transaction that committed before this.
    TextRow row;
    std::vector<Arriving> columns;

    void Expect(const std::vector<PgColumn>& given);
    TextRow& Fill(const std::vector<PgValue>& values);
  };

  void RequireUsableSlot();
  void MakeSlot(const std::stop_token& stop);
  std::uint64_t Copy(Postgres& snapshot, Target& target, bool had_rows, const std::stop_token& stop);
  void Apply();
  void Change(Target& target);
  void FetchUnchanged(const Target& target, const ChangeWriter::Key& key, std::deque<std::string>& texts);

  std::string name_, url_;
  std::vector<const LakeTable*> tables_;
  Database lake_;
  Ledger& ledger_;
  Derived& derived_;
  Postgres control_;
  std::unique_ptr<Postgres> stream_;
  std::vector<Target> targets_;
  absl::flat_hash_map<std::uint32_t, Target*> relations_;
  PgMessage message_;
  std::uint64_t position_ = 0, goal_ = 0, changes_ = 0;
  std::uint64_t commit_ = 0;  // Of the transaction being read; 0 between two.
  bool unsaved_ = false;
};

// What PostgreSQL keeps on disk for that slot; -1 if there is none.
std::int64_t RetainedBytes(Postgres& postgres, const std::string& slot);
// Waits a little for one that a process which just ended still holds.
void DropSlot(Postgres& postgres, const std::string& slot);

}  // namespace weft
