#include "index/batches.h"

#include <algorithm>

namespace weft {
namespace {

constexpr Micros kShortestRun = kSecond / 10;
constexpr std::int64_t kRunsInOverlap = 1200;
constexpr std::size_t kMostSpans = 16;

}  // namespace

Batches::Batches(const LakeReader& lake, const std::map<std::string, Micros>& since, Micros now, Micros overlap)
    : now_(now), overlap_(overlap) {
  try {
    List(lake, since);
  } catch (const Error&) {
    for (const auto& one : since) {
      try {
        List(lake, {one});
      } catch (const Error& error) {
        failures_[one.first] = error.problem();
      }
    }
  }
}

// Only the two ends of a long window can lie in an overlap, so its middle comes by the hour.
void Batches::List(const LakeReader& lake, const std::map<std::string, Micros>& since) {
  const Micros run = std::max(kShortestRun, overlap_ / kRunsInOverlap), margin = 2 * overlap_ + kMinute;
  std::vector<Sql> selects;
  for (const auto& [table, from] : since) {
    if (lake.Size(table) == 0) continue;
    const LakeTable& declared = GetLakeTable(table);
    selects.push_back(
        {"SELECT '{0}', min(_mark), max(_mark), count(), cityHash64('{0}', min(_mark), count(), sum(_hash)) FROM "
         "(SELECT toUnixTimestamp64Micro(toDateTime64({1}, 6)) AS _mark, cityHash64({2}, {3}, {4}) AS _hash FROM {5}) "
         "GROUP BY if(_mark BETWEEN {6} AND {7}, -1 - intDiv(_mark, {8}), intDiv(_mark, {9}))",
         {table, lake.WatermarkOf(table), declared.id_column(), declared.version, declared.deleted,
          lake.Arrived(table, {from / run * run - 1}), from + margin, now_ - margin, kHour, run}});
  }
  if (selects.empty()) return;
  std::map<std::string, std::vector<Batch>> listed;
  lake.store().ForEachRow(Sql::Join(selects, " UNION ALL "), [&](const Row& row) {
    listed[row.Text(0)].push_back({row.Int(1), row.Int(2), row.Int(3), row.Int(4)});
  });
  for (auto& [table, batches] : listed) std::ranges::sort(batches, {}, &Batch::first);
  batches_.merge(listed);
}

bool Batches::Listed(const std::set<std::string>& tables) const {
  return std::ranges::none_of(failures_, [&](const auto& failure) { return tables.contains(failure.first); });
}

void Batches::RequireListed(const std::set<std::string>& tables) const {
  for (const auto& [table, problem] : failures_) {
    if (tables.contains(table)) throw Error(problem);
  }
}

Arrivals Batches::Unfinished(const std::set<std::string>& tables, Micros since, const Ids& finished) const {
  Arrivals arrivals;
  for (const auto& [table, batches] : batches_) {
    if (!tables.contains(table)) continue;
    bool adjoins = false;
    for (const Batch& batch : batches) {
      const bool wanted = batch.last > since && !Contains(finished, batch.fingerprint);
      if (wanted) {
        Arrival& arrival = arrivals[table];
        arrival.window.since = since;
        arrival.versions += batch.versions;
        auto& spans = arrival.window.spans;
        if (!adjoins && spans.size() < kMostSpans) spans.emplace_back(batch.first, 0);
        spans.back().second = batch.last;
      }
      adjoins = wanted;
    }
  }
  return arrivals;
}

Ids Batches::InOverlap(const std::set<std::string>& tables) const {
  std::vector<Id> fingerprints;
  for (const auto& [table, batches] : batches_) {
    for (const Batch& batch : batches) {
      if (batch.last > now_ - overlap_ && tables.contains(table)) fingerprints.push_back(batch.fingerprint);
    }
  }
  return ToIds(std::move(fingerprints));
}

}  // namespace weft
