#include "index/ranges.h"

#include <algorithm>

namespace weft {
namespace {

// Unless the settings ask for more.
constexpr std::int64_t kMostParts = 16;

Sql PathsIn(const Ids& roots, const Stretch& stretch) {
  std::vector<Sql> paths = {UnderRoots(roots)};
  if (!stretch.start.empty()) paths.push_back({"traversal_path >= {}", {Sql::Value(stretch.start)}});
  if (!stretch.end.empty()) paths.push_back({"traversal_path < {}", {Sql::Value(stretch.end)}});
  return Sql::All(paths);
}

}  // namespace

const std::vector<std::int64_t>& Ranges::Weights() {
  if (!weights_.empty()) return weights_;
  weights_.assign(pass_.places.all().size(), 1);
  if (fits_in_one_) return weights_;
  const bool by_path = pass_.lake.KeepsFormerValues(by_.source, "traversal_path");
  const Sql select("SELECT {} AS _place, count(), {} AS _filed FROM {} GROUP BY _place, _filed",
                   {by_.place, by_path ? "traversal_path" : "''", pass_.lake.Versions(by_.source)});
  pass_.lake.store().ForEachRow(select, [&](const Row& row) {
    const PlaceIndex place = pass_.places.Find(row.Int(0));
    if (place == kNoPlace) return;
    weights_[place] += row.Int(1);
    if (by_path) filed_under_.emplace(place, row.Text(2));
  });
  return weights_;
}

std::vector<Range> Ranges::Cover(const Ids& roots, const Stretch& stretch) {
  const auto rows = static_cast<std::int64_t>(pass_.lake.Size(by_.source));
  if (by_.global()) return {{.roots = roots, .paths = "true", .everything = true, .rows = rows}};
  std::vector<Range> ranges = Cut(roots, stretch, fits_in_one_ ? Paging{INT64_MAX} : paging_);
  if (ranges.front().everything) ranges.front().rows = rows;
  return ranges;
}

std::map<Id, std::vector<std::string>> Ranges::SplitLarge(const Ids& roots) {
  std::map<Id, std::vector<std::string>> splits;
  if (by_.global() || fits_in_one_ || roots.empty()) return splits;
  std::map<Id, std::int64_t> totals;
  for (PlaceIndex place = 0; place < Weights().size(); ++place) totals[pass_.places[place].root] += weights_[place];
  for (const auto& [root, total] : totals) {
    if (total <= paging_.batch_size / paging_.partitions || !Contains(roots, root)) continue;
    const std::int64_t parts = std::max(paging_.partitions, std::min((total - 1) / paging_.batch_size + 1, kMostParts));
    std::vector<std::string>& starts = splits[root];
    for (const Range& part : Cut({root}, {}, {INT64_MAX, parts})) starts.push_back(part.next_path);
    starts.pop_back();
  }
  return splits;
}

std::vector<Range> Ranges::Cut(const Ids& roots, const Stretch& stretch, const Paging& paging) {
  const Places& places = pass_.places;
  std::vector<PlaceIndex> chosen;
  std::int64_t total = 0;
  for (PlaceIndex place = 0; place < Weights().size(); ++place) {
    const std::string& path = places[place].path;
    if (!Contains(roots, places[place].root) || path < stretch.start || (!stretch.end.empty() && path >= stretch.end))
      continue;
    chosen.push_back(place);
    total += weights_[place];
  }
  if (chosen.empty()) return {{.roots = roots, .paths = PathsIn(roots, stretch)}};
  const std::int64_t count = std::max(paging.partitions, (total - 1) / paging.batch_size + 1);

  std::vector<Range> ranges;
  std::string from = stretch.start;
  for (auto next = chosen.begin(); next != chosen.end();) {
    Range& range = ranges.emplace_back();
    std::vector<std::string> filed;
    // A project and its own namespace have one path, which must lie in one range.
    const auto shares_path = [&] { return places[*next].path == places[*(next - 1)].path; };
    for (; next != chosen.end() && (range.rows <= (total - 1) / count || shares_path());
         range.rows += weights_[*next++]) {
      range.roots.push_back(places[*next].root);
      range.places.push_back(places[*next].key);
      for (auto [path, end] = filed_under_.equal_range(*next); path != end; ++path) filed.push_back(path->second);
    }
    if (!filed.empty()) {
      const auto [first, last] = std::ranges::minmax_element(filed);
      range.filing = {by_.source,
                      {"traversal_path BETWEEN {} AND {} AND traversal_path IN {}",
                       {Sql::Value(*first), Sql::Value(*last), Sql::Set(filed)}}};
    }
    if (next != chosen.end()) range.next_path = places[*next].path;
    if (next != chosen.end() && places[*next].root == range.roots.back()) range.unfinished = range.roots.back();
    range.roots = ToIds(std::move(range.roots));
    range.places = ToIds(std::move(range.places));
    range.everything = range.places.size() == weights_.size();
    range.paths = PathsIn(range.roots, {from, range.unfinished != 0 ? range.next_path : stretch.end});
    from = range.unfinished != 0 ? range.next_path : "";
  }
  return ranges;
}

}  // namespace weft
