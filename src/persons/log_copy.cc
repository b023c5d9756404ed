#include "persons/log_copy.h"

#include <fmt/core.h>

#include <charconv>

#include "base/error.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/text.h"
#include "store/block_writer.h"
#include "store/staging.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace weft {
namespace {

constexpr std::string_view kStagingPrefix = "identity_persons_staging_";
constexpr std::size_t kBlockBytes = std::size_t{1} << 20;
constexpr std::uint64_t kHashOfNull = 1;

const Columns& Copied() {
  static const Columns columns = {{"id", "UInt64"},
                                  {"value_type", "String"},
                                  {"insight_source_type", "String"},
                                  {"insight_source_id", "UUID"},
                                  {"insight_tenant_id", "UUID"},
                                  {"value_id", "Nullable(String)"},
                                  {"value_full_text", "Nullable(String)"},
                                  {"value", "Nullable(String)"},
                                  {"value_effective", "Nullable(String)"},
                                  {"person_id", "UUID"},
                                  {"author_person_id", "UUID"},
                                  {"reason", "Nullable(String)"},
                                  {"created_at", "DateTime64(6, 'UTC')"},
                                  {"_synced_at", "DateTime64(3, 'UTC')"}};
  return columns;
}

enum ColumnNumber : std::uint8_t {
  kId = 0,
  kValueId = 5,
  kEffective = 8,
  kCreatedAt = 12,
  kSyncedAt = 13,
  kColumns = 14
};

// For each column, the sum over all rows of its hash times an odd number made of the row's id.
using Checksums = std::array<std::uint64_t, kColumns>;

// Its parts do not overlap, and the next sync replaces them all, so merging a few gains nothing.
Sql CreateTable(const std::string& table, const std::string& comment) {
  return {
      "CREATE TABLE IF NOT EXISTS {} ({}) ENGINE = MergeTree ORDER BY id SETTINGS min_parts_to_merge_at_once = 32 "
      "COMMENT '{}'",
      {table, Structure(Copied()), comment}};
}

std::uint64_t Unsigned(std::optional<std::string_view> cell) {
  std::uint64_t number = 0;
  const std::string_view text = cell.value_or("");
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

// Turns rows into blocks, and sums up what it has seen.
class Encoder {
 public:
  explicit Encoder(Micros synced_at) : synced_at_(synced_at) {
    for (std::size_t i = 0; i < kColumns; ++i) is_uuid_[i] = Copied()[i].type == "UUID";
  }

  // The cells are those of the columns before `_synced_at`, but for `value_effective`, which follows from three others.
  void Add(const Cells& cells) {
    const std::uint64_t id = Unsigned(cells[kId]);
    weight_ = 2 * id + 1;
    const std::optional<Micros> created_at = ParseLogTime(cells[kCreatedAt - 1].value_or(""));
    if (!created_at) Reject(id, "its created_at is a zero date, or outside 1900 to 2299");
    for (std::size_t i = 1; i < kEffective; ++i) AddText(id, i, cells[i]);
    AddText(id, kEffective,
            cells[kValueId]       ? cells[kValueId]
            : cells[kValueId + 1] ? cells[kValueId + 1]
                                  : cells[kValueId + 2]);
    for (std::size_t i = kEffective + 1; i < kCreatedAt; ++i) AddText(id, i, cells[i - 1]);
    AddNumber(kId, static_cast<std::int64_t>(id));
    AddNumber(kCreatedAt, *created_at);
    AddNumber(kSyncedAt, synced_at_ / 1000);
    fingerprint = {fingerprint.rows + 1, std::max(fingerprint.max_id, id), fingerprint.sum_of_ids + id};
    max_created_at = std::max(max_created_at, *created_at);
  }

  [[nodiscard]] bool full() const { return bytes_ >= kBlockBytes; }
  std::string Take() {
    bytes_ = 0;
    return block_.Take();
  }

  Checksums checksums{};
  LogFingerprint fingerprint;
  Micros max_created_at = INT64_MIN;

 private:
  [[noreturn]] static void Reject(std::uint64_t id, const char* cause) {
    throw Error({.what = fmt::format("cannot copy the row with id {} of the persons log", id),
                 .cause = cause,
                 .fix = "correct that row"});
  }

  void AddNumber(std::size_t column, std::int64_t number) {
    block_[column].Add(number);
    checksums[column] += static_cast<std::uint64_t>(number) * weight_;
  }

  void AddText(std::uint64_t id, std::size_t column, std::optional<std::string_view> text) {
    if (is_uuid_[column] && text.value_or("").size() != sizeof(Uuid))
      Reject(id, "one of its UUIDs does not have 16 bytes");
    if (!text) {
      block_[column].AddNull();
      checksums[column] += kHashOfNull * weight_;
      return;
    }
    is_uuid_[column] ? block_[column].AddUuid(text->begin()) : block_[column].Add(*text);
    checksums[column] += XXH3_64bits(text->begin(), text->size()) * weight_;
    bytes_ += text->size() + 2;
  }

  Micros synced_at_;
  std::array<bool, kColumns> is_uuid_{};
  BlockWriter block_{Copied()};
  std::size_t bytes_ = 0;
  std::uint64_t weight_ = 0;
};

// The engine hashes a UUID in the order of its text, so a mistake in byte order shows.
void RequireEqual(Store& store, const std::string& table, const Encoder& sent) {
  std::vector<Sql> sums;
  for (const auto& [name, type, fallback] : Copied()) {
    const std::string_view hash = type == "UUID"                   ? "xxh3(UUIDToNum({0}))"
                                  : type.ends_with("String")       ? "xxh3({0})"
                                  : type.starts_with("Nullable")   ? "ifNull(xxh3({0}), {1})"
                                  : type.starts_with("DateTime64") ? "reinterpretAsUInt64({0})"
                                                                   : "{0}";
    sums.push_back({"sum(toUInt64({}) * (2 * id + 1))", {{hash, {Quoted(name), kHashOfNull}}}});
  }
  store.ForEachRow({"SELECT {}, count() FROM {}", {Sql::Join(sums, ", "), table}}, [&](const Row& row) {
    const auto stored = [&](std::size_t i) { return static_cast<std::uint64_t>(row.Int(i)); };
    std::string cause;
    for (std::size_t i = 0; i < kColumns; ++i) {
      if (stored(i) != sent.checksums[i]) cause = "its column " + Copied()[i].name + " has other content";
    }
    if (stored(kColumns) != sent.fingerprint.rows)
      cause = fmt::format("it has {} rows of {}", stored(kColumns), sent.fingerprint.rows);
    if (cause.empty()) return;
    throw Error({.what = "the copy of the persons log differs from what was sent",
                 .cause = cause,
                 .fix = "give --clickhouse one server, with nothing in between that changes or spreads requests"});
  });
}

}  // namespace

LogFingerprint FingerprintOfLog(LogConnection& log) {
  LogFingerprint found;
  log.ForEach("SELECT COUNT(*), MAX(id), SUM(id) FROM persons",
              [&](const Cells& cells) { found = {Unsigned(cells[0]), Unsigned(cells[1]), Unsigned(cells[2])}; });
  return found;
}

LogFingerprint FingerprintOfCopy(Store& store, const std::string& table) {
  LogFingerprint found;
  store.ForEachRow({"SELECT count(), max(id), sum(id) FROM {}", {table}}, [&](const Row& row) {
    found = {static_cast<std::uint64_t>(row.Int(0)), static_cast<std::uint64_t>(row.Int(1)),
             static_cast<std::uint64_t>(row.Int(2))};
  });
  return found;
}

void PrepareSnapshot(const Database& database) {
  Store& store = database.store;
  store.Execute("CREATE DATABASE IF NOT EXISTS " + Quoted(database.name) + " ENGINE = Atomic");
  if (store.SelectInt({"SELECT engine IN ('Atomic', 'Shared') FROM system.databases WHERE name = {}",
                       {Sql::Value(database.name)}}) == 0) {
    throw Error({.what = fmt::format("the database \"{}\" is not Atomic", database.name),
                 .cause = "a sync swaps tables on one server",
                 .fix = "name another with --identity-db"});
  }
  store.Execute(CreateTable(database.Table(kSnapshot), ""));
  try {
    store.ForEachRow({"SELECT name FROM system.tables WHERE database = {} AND (match(name, '^{}[0-9a-f]+$') AND "
                      "length(name) = {} OR startsWith(name, '{}')) "
                      "AND metadata_modification_time < now() - 3600",
                      {Sql::Value(database.name), kStagingPrefix, kStagingPrefix.size() + 32, Staging::kPrefix}},
                     [&](const Row& row) { store.Execute("DROP TABLE IF EXISTS " + database.Table(row.View(0))); });
  } catch (const Error& error) {
    LogFailure("dropping old staging tables", error);
  }
}

LogCopy::Scratch::~Scratch() {
  try {
    // A server waits for the old snapshot's readers by itself; an embedded store may not live until it would.
    database.store.Execute("DROP TABLE IF EXISTS " + database.Table(name) + (database.store.shared() ? "" : " SYNC"));
  } catch (const Error& error) {
    LogFailure("dropping the staging table", error);
  }
}

LogCopy::LogCopy(const Database& database, LogConnection& log, Operation& operation, const std::string& comment,
                 const std::function<void()>& meanwhile)
    : staging_{database, std::string(kStagingPrefix) + Uuid::New().Hex()}, synced_at_(log.Now()) {
  const std::string table = database.Table(name());
  database.store.Execute(CreateTable(table, comment));
  Columns read(Copied().begin(), Copied().begin() + kSyncedAt);
  read.erase(read.begin() + kEffective);
  std::unique_ptr<LogRows> rows = log.Select({"SELECT {} FROM persons ORDER BY id", {ColumnNames(read)}});
  Encoder encoder(synced_at_);
  database.store.Insert(table, Copied(), [&] {
    operation.Continue();
    for (const Cells* cells = nullptr; !encoder.full() && (cells = rows->Next()) != nullptr;) encoder.Add(*cells);
    return encoder.Take();
  });
  rows.reset();
  RunTogether({[&] { RequireEqual(database.store, table, encoder); }, meanwhile});
  fingerprint_ = encoder.fingerprint;
  max_created_at_ = encoder.max_created_at;
}

}  // namespace weft
