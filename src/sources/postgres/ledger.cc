#include "sources/postgres/ledger.h"

#include "lake/reader.h"
#include "lake/writer.h"

namespace weft {
namespace {

constexpr const char* kTable = "weft_replication";
constexpr const char* kVersions = "versions";
constexpr Micros kVersionsPerSave = 10'000'000;

}  // namespace

Ledger::Ledger(Database lake) : lake_(std::move(lake)) {
  lake_.store.ForEachRow({"SELECT name, source, slot, position, saved_at, retained_bytes, problem FROM {}",
                          {LakeReader(lake_).Live(kTable)}},
                         [&](const Row& row) {
                           entries_[row.Text(0)] = {row.Text(1), row.Text(2), static_cast<std::uint64_t>(row.Int(3)),
                                                    row.Int(4),  row.Int(5),  row.Text(6)};
                         });
  // The first ones look like times, so that they read well.
  version_ = reserved_ = entries_.contains(kVersions) ? static_cast<Micros>(entries_[kVersions].position) : WallClock();
}

void Ledger::Reserve() {
  entries_[kVersions].position = reserved_ = version_ + kVersionsPerSave;
  Save();
}

void Ledger::Save() {
  LakeWriter rows(lake_);
  for (const auto& [name, entry] : entries_) {
    rows.Add(kTable, {{"name", name},
                      {"source", entry.source},
                      {"slot", entry.slot},
                      {"position", entry.position},
                      {"saved_at", entry.saved_at},
                      {"retained_bytes", entry.retained_bytes},
                      {"problem", entry.problem}});
  }
  rows.Replace(kTable, "true");
}

}  // namespace weft
