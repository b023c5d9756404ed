#include "index/ranges.h"

#include <algorithm>

namespace weft {

std::vector<Range> CutRanges(const Pass& pass, const Ids& roots, const std::string& start, const NodeType& by,
                             const Paging& paging) {
  if (by.global()) return {{.roots = roots, .paths = "true", .everything = true}};
  std::vector<std::int64_t> weights(pass.places.all().size(), 1);
  const bool fits =
      paging.partitions == 1 && pass.lake.Size(by.source) <= static_cast<std::uint64_t>(paging.batch_size);
  if (!fits) {
    const Sql select("SELECT {} AS _place, count() FROM {} GROUP BY _place", {by.place, pass.lake.Versions(by.source)});
    pass.lake.store().ForEachRow(select, [&](const Row& row) {
      if (const PlaceIndex place = pass.places.Find(row.Int(0)); place != kNoPlace) weights[place] += row.Int(1);
    });
  }
  std::vector<PlaceIndex> chosen;
  std::int64_t total = 0;
  for (PlaceIndex place = 0; place < weights.size(); ++place) {
    if (!Contains(roots, pass.places[place].root) || pass.places[place].path < start) continue;
    chosen.push_back(place);
    total += weights[place];
  }
  if (chosen.empty())
    return {{.roots = roots, .paths = Sql::All({UnderRoots(roots), {"traversal_path >= {}", {Sql::Value(start)}}})}};
  const std::int64_t count = fits ? 1 : std::max(paging.partitions, (total - 1) / paging.batch_size + 1);

  std::vector<Range> ranges;
  std::string from = start;
  for (auto next = chosen.begin(); next != chosen.end();) {
    Range& range = ranges.emplace_back();
    // A project and its own namespace have one path, which must lie in one range.
    const auto shares_path = [&] { return pass.places[*next].path == pass.places[*(next - 1)].path; };
    for (std::int64_t weight = 0; next != chosen.end() && (weight <= (total - 1) / count || shares_path());
         weight += weights[*next++]) {
      range.roots.push_back(pass.places[*next].root);
      range.places.push_back(pass.places[*next].key);
    }
    if (next != chosen.end() && pass.places[*next].root == range.roots.back()) {
      range.unfinished = range.roots.back();
      range.next_path = pass.places[*next].path;
    }
    range.roots = ToIds(std::move(range.roots));
    range.places = ToIds(std::move(range.places));
    range.everything = range.places.size() == weights.size();
    std::vector<Sql> paths = {UnderRoots(range.roots)};
    if (!from.empty()) paths.push_back({"traversal_path >= {}", {Sql::Value(from)}});
    if (range.unfinished != 0) paths.push_back({"traversal_path < {}", {Sql::Value(range.next_path)}});
    range.paths = Sql::All(paths);
    from = range.next_path;
  }
  return ranges;
}

}  // namespace weft
