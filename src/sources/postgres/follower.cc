#include "sources/postgres/follower.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "base/uuid.h"
#include "sources/postgres/preflight.h"
#include "store/lease.h"

namespace weft {
namespace {

constexpr std::uint32_t kBytea = 17;
constexpr std::size_t kBatchBytes = std::size_t{16} << 20;
constexpr int kMessagesPerRead = 256;
constexpr std::uint64_t kLargeTable = 100'000;

std::string OfSlot(Postgres& postgres, const char* value, const std::string& slot) {
  return postgres.Text(fmt::format("SELECT {} FROM pg_replication_slots WHERE slot_name = '{}'", value, slot));
}

void WaitForSlot(Postgres& postgres, const std::string& slot) {
  WaitForTurn("the replication slot " + slot, [&] { return OfSlot(postgres, "active", slot) != "t"; });
}

}  // namespace

std::int64_t RetainedBytes(Postgres& postgres, const std::string& slot) {
  return ParseInteger(OfSlot(postgres, "pg_current_wal_lsn() - restart_lsn", slot)).value_or(-1);
}

void DropSlot(Postgres& postgres, const std::string& slot) {
  WaitForSlot(postgres, slot);
  OfSlot(postgres, "pg_drop_replication_slot(slot_name)", slot);
}

void Follower::Target::Expect(const std::vector<PgColumn>& given) {
  const LakeTable& table = *source.lake;
  row.assign(table.columns.size(), {});
  columns.clear();
  for (const auto& [name, type] : given) {
    const ColumnSpec* column = table.FindColumn(name);
    columns.push_back({std::string(name), column == nullptr ? -1 : column - table.columns.data(), type == kBytea});
  }
}

// GitLab stores SHAs as bytes, and the lake as their digits.
TextRow& Follower::Target::Fill(const std::vector<PgValue>& values) {
  if (values.size() != columns.size()) throw BadMessage("a row has other columns than its table");
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto& [name, place, is_bytea] = columns[i];
    const auto& [kind, text] = values[i];
    using State = TextValue::State;
    if (place >= 0)
      row[place] = {kind == 't'   ? State::kText
                    : kind == 'n' ? State::kNull
                                  : State::kUnchanged,
                    text.substr(is_bytea && text.size() >= 2 ? 2 : 0)};
  }
  return row;
}

Follower::Follower(std::string name, std::string url, std::vector<const LakeTable*> tables, Database lake,
                   Ledger& ledger, Derived& derived)
    : name_(std::move(name)),
      url_(std::move(url)),
      tables_(std::move(tables)),
      lake_(std::move(lake)),
      ledger_(ledger),
      derived_(derived),
      control_(url_, false) {}

void Follower::RequireUsableSlot() {
  const LedgerEntry& entry = ledger_[name_];
  const std::string source = SourceOf(control_);
  const std::string confirmed = OfSlot(control_, "confirmed_flush_lsn", entry.slot);
  const std::string cause = entry.source != source ? "the lake was filled from another database"
                            : confirmed.empty()    ? "its slot " + entry.slot + " is gone, as after a failover"
                            : OfSlot(control_, "wal_status", entry.slot) == "lost"
                                ? "PostgreSQL has removed log that its slot needed; see max_slot_wal_keep_size"
                            : ParsePosition(confirmed) > entry.position
                                ? "its slot is further on than the lake, as after restoring a backup"
                                : "";
  if (cause.empty()) return;
  throw Error({.what = fmt::format("cannot go on replicating the {} database", name_),
               .cause = cause,
               .state = "the lake is as it was",
               .fix = "check the address, then repeat with --resync, which copies everything again",
               .kind = ErrorKind::kRefused});
}

// Its name is saved before it is made, so that no crash leaves a slot that nothing knows.
void Follower::MakeSlot(const std::stop_token& stop) {
  LedgerEntry& entry = ledger_[name_];
  const std::string source = SourceOf(control_);
  const std::string confirmed = OfSlot(control_, "confirmed_flush_lsn", entry.slot);
  if (!confirmed.empty()) DropSlot(control_, entry.slot);
  if (confirmed.empty() && entry.position != 0 && entry.source != source) {
    Log(fmt::format("warning: if the former server still runs, run SELECT pg_drop_replication_slot('{}') there",
                    entry.slot));
  }
  entry = {source, "weft_" + Uuid::New().Hex()};
  ledger_.Save();
  const std::string create =
      fmt::format("SELECT lsn FROM pg_create_logical_replication_slot('{}', 'pgoutput')", entry.slot);
  entry.position = ParsePosition(control_.Run(create, stop).at(0).at(0));
  ledger_.Save();
}

std::uint64_t Follower::Copy(Postgres& snapshot, Target& target, bool had_rows, const std::stop_token& stop) {
  const SourceTable& table = target.source;
  std::vector<PgColumn> columns;
  for (std::size_t i = 0; i < table.columns.size(); ++i) columns.push_back({table.columns[i], table.types[i]});
  target.Expect(columns);
  const Micros version = ledger_.NextVersion();
  snapshot.Run(fmt::format("COPY (SELECT {} FROM public.{}) TO STDOUT", table.ColumnList(), table.name));
  std::uint64_t rows = 0;
  std::vector<PgValue> values;
  target.writer->Load(
      [&]() -> TextRow* {
        if (stop.stop_requested())
          throw Error(
              {.what = "stopped by a signal", .fix = "run the command again; it goes on with the table " + table.name});
        const std::span<char> line = snapshot.Receive(true);
        if (line.empty()) return nullptr;
        ++rows;
        DecodeCopyLine(line.data(), line.size(), values);
        return &target.Fill(values);
      },
      version);
  if (had_rows) target.writer->DeleteOlder(version);
  return rows;
}

// Copies come from the snapshot of a slot of their own, so a table can be copied at any time and the stream knows from
// where on it applies.
std::uint64_t Follower::Prepare(bool resync, const std::stop_token& stop) {
  std::vector<SourceTable> tables = ReadCatalog(control_, tables_);
  // A publication holds up GitLab's migrations and a slot its log, so whatever can refuse comes first.
  const bool needs_slot = resync || ledger_[name_].position == 0;
  if (!needs_slot) RequireUsableSlot();
  RequireReadable(control_, tables);
  if (UpdatePublication(control_, tables)) tables = ReadCatalog(control_, tables_);
  if (needs_slot) MakeSlot(stop);
  const std::string slot = ledger_[name_].slot;
  std::optional<Postgres> snapshot;
  std::uint64_t rows = 0, snapshot_at = 0;
  bool placed = false;
  const LakeReader before(lake_);
  for (const SourceTable& table : tables) {
    LedgerEntry& entry = ledger_[table.lake->name];
    entry.problem = table.problem.empty() ? "" : table.name + ": " + table.problem;
    Target& target = targets_.emplace_back(Target{
        table, std::make_unique<ChangeWriter>(lake_, *table.lake, derived_.StamperFor(*table.lake)), entry.position});
    if (table.columns.empty()) entry.source.clear();
    if (table.columns.empty() || (entry.source == table.signature && entry.slot == slot)) continue;
    if (!snapshot) {
      snapshot.emplace(url_, true).Run("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
      const std::string create = fmt::format(
          "CREATE_REPLICATION_SLOT weft_copy_{} TEMPORARY LOGICAL pgoutput (SNAPSHOT 'use')", Uuid::New().Hex());
      snapshot_at = ParsePosition(snapshot->Run(create, stop).at(0).at(1));
    }
    if (table.lake->FindColumn("traversal_path") != nullptr && !std::exchange(placed, true)) derived_.UpdatePlaces();
    const std::uint64_t copied = Copy(*snapshot, target, before.Size(table.lake->name) > 0, stop);
    entry = {table.signature, slot, target.copied_at = snapshot_at, 0, 0, entry.problem};
    ledger_["derived"].saved_at = 0;
    if (copied > 0) ledger_.Save();
    rows += copied;
    // Its transaction holds back vacuum, and a lock on each table that it has read.
    if (copied > kLargeTable) snapshot.reset();
  }
  return rows;
}

bool Follower::SchemaChanged() {
  const std::vector<SourceTable> now = ReadCatalog(control_, tables_);
  return !std::ranges::equal(now, targets_, [](const SourceTable& table, const Target& target) {
    // Swapping a column with its wider twin keeps the names, and leaves the old one published.
    return table.signature == target.source.signature && table.published == target.source.published;
  });
}

void Follower::StartStream() {
  const LedgerEntry& entry = ledger_[name_];
  position_ = entry.position;
  goal_ = ParsePosition(control_.Text("SELECT pg_current_wal_flush_lsn()"));
  WaitForSlot(control_, entry.slot);
  stream_ = std::make_unique<Postgres>(url_, true);
  stream_->Run(fmt::format("START_REPLICATION SLOT {} LOGICAL {} (proto_version '1', publication_names '{}')",
                           entry.slot, FormatPosition(position_), kPublication));
}

void Follower::Change(Target& target) {
  ChangeWriter& writer = *target.writer;
  const Micros version = ledger_.NextVersion();
  unsaved_ = true;
  ++changes_;
  if (message_.kind == 'T') return writer.DeleteOlder(version);
  if (message_.kind == 'I') return writer.Insert(target.Fill(message_.after), version);
  const ChangeWriter::Key before =
      writer.KeyOf(target.Fill(message_.before.empty() ? message_.after : message_.before));
  if (message_.kind == 'D') return writer.Delete(before, version);
  std::deque<std::string> fetched;
  if (const ChangeWriter::Key key = writer.KeyOf(target.Fill(message_.after)); key != before)
    FetchUnchanged(target, key, fetched);
  writer.Update(before, target.Fill(message_.after), version);
}

// On a replay the lake can have other rows under both keys of a row that changed its key. So what the message leaves
// out is read from PostgreSQL, where any later change to it is still to come in the stream.
void Follower::FetchUnchanged(const Target& target, const ChangeWriter::Key& key, std::deque<std::string>& texts) {
  const std::vector<std::string> keys = target.source.lake->identity();
  for (std::size_t i = 0; i < message_.after.size(); ++i) {
    const std::string& column = target.columns[i].name;
    if (message_.after[i].kind != 'u' || std::ranges::count(target.source.columns, column) == 0) continue;
    const Postgres::Rows rows =
        control_.Run(fmt::format("SELECT {} FROM public.{} WHERE {} = {} AND {} = {}", PgName(column),
                                 target.source.name, keys.front(), key.first, keys.back(), key.second));
    if (!rows.empty()) message_.after[i] = {'t', texts.emplace_back(rows[0][0])};
  }
}

void Follower::Apply() {
  if (message_.kind == 'B') commit_ = message_.position;
  if (message_.kind == 'C') commit_ = 0;
  if ((message_.kind == 'C' || message_.kind == 'k') && commit_ == 0)
    position_ = std::max(position_, message_.position);
  // A server that is shutting down waits for this.
  if (message_.kind == 'k' && message_.wants_reply) unsaved_ = true;
  for (const std::uint32_t relation : message_.relations) {
    Target*& target = relations_[relation];
    if (message_.kind == 'R') {
      const auto found = std::ranges::find_if(targets_, [&](const Target& one) {
        return one.source.name == message_.table && !one.source.columns.empty();
      });
      target = found == targets_.end() ? nullptr : &*found;
      if (target != nullptr) target->Expect(message_.columns);
    } else if (target != nullptr && commit_ >= target->copied_at) {
      Change(*target);
    }
  }
}

bool Follower::Read() try {
  for (int count = 0; count < kMessagesPerRead; ++count) {
    const std::span<char> bytes = stream_->Receive(false);
    if (bytes.empty()) return count > 0;
    Decode({bytes.data(), bytes.size()}, message_);
    Apply();
  }
  return true;
} catch (const BadMessage& bad) {
  throw Error({.what = "cannot read PostgreSQL's stream of changes",
               .cause = bad.what(),
               .fix = "connect to PostgreSQL itself, not through a pooler"});
}

bool Follower::full() const {
  std::size_t bytes = 0;
  for (const Target& target : targets_) bytes += target.writer->bytes();
  return bytes >= kBatchBytes;
}

void Follower::Prod() {
  if (!caught_up()) stream_->Send(Confirmation(ledger_[name_].position, true));
}

void Follower::Flush() {
  for (const Target& target : targets_) target.writer->Flush();
}

void Follower::Record() {
  LedgerEntry& entry = ledger_[name_];
  entry.position = position_;
  entry.saved_at = WallClock();
  entry.retained_bytes = RetainedBytes(control_, entry.slot);
}

void Follower::Confirm() {
  stream_->Send(Confirmation(ledger_[name_].position, false));
  unsaved_ = false;
}

}  // namespace weft
