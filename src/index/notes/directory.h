// Which project or group a written path can mean.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "index/places.h"
#include "notes/reference.h"

namespace weft {

constexpr const char* kRoutes = "siphon_routes";
constexpr const char* kRedirects = "siphon_redirect_routes";

struct Destination {
  absl::InlinedVector<PlaceIndex, 4> places;
  bool in_group = false;     // Only a group will do.
  bool not_enabled = false;  // The path also leads somewhere that is not indexed.
};

// A snapshot of all routes and redirects. One thread at a time.
class Directory {
 public:
  Directory(LakeReader& lake, const Places& places);

  // Where `reference` can lie, if it was written at `time` in `home`.
  // `absolute` makes a path of one segment a top-level group.
  Destination Resolve(PlaceIndex home, const Reference& reference, Micros time, bool absolute);
  // The full path that a user would look for.
  [[nodiscard]] std::string LikelyPath(PlaceIndex home, const Reference& reference, const Destination& found) const;

  // The other places that have or had the same last segment. Only these can contend for a reference.
  [[nodiscard]] std::vector<Id> Namesakes(Id place);

 private:
  struct Route {
    std::string path;
    std::string lower;
    Id place = 0;
    bool former = false;
    Micros until = 0;  // Of a former one, where known.
  };
  using Routes = absl::InlinedVector<const Route*, 1>;

  enum Wanted : std::uint8_t { kProject = 1, kGroup = 2 };

  // A written path and all else that decides where it leads, in one cache line. Routes take several.
  struct Spelling {
    std::uint32_t context = 0;
    std::uint8_t size = 0;
    std::array<char, 55> path{};
  };
  using SpellingView = std::pair<std::uint32_t, std::string_view>;
  struct BySpelling {
    using is_transparent = void;
    static SpellingView View(const SpellingView& view) { return view; }
    static SpellingView View(const Spelling& kept) { return {kept.context, {kept.path.data(), kept.size}}; }
    std::size_t operator()(const auto& spelling) const { return absl::Hash<SpellingView>()(View(spelling)); }
    bool operator()(const auto& a, const auto& b) const { return View(a) == View(b); }
  };

  std::uint32_t NeighbourhoodOf(PlaceIndex home);
  void Search(PlaceIndex home, const Reference& reference, Micros time, bool is_full, Destination& found);
  [[nodiscard]] Routes Lookup(std::string_view path, int wanted);
  bool Collect(std::string_view parent, std::string_view path, int wanted, Destination& found);
  void CollectChild(PlaceIndex home, const Reference& reference, Micros time, int wanted, Destination& found);
  [[nodiscard]] std::string_view CurrentPath(PlaceIndex place) const;
  [[nodiscard]] std::string_view BaseOf(PlaceIndex home, std::string_view path) const;

  const Places& places_;
  std::deque<Route> routes_;
  absl::flat_hash_map<std::string_view, Routes> by_path_;
  absl::flat_hash_map<Id, Routes> by_place_;  // Former ones by age, then the current one.
  absl::flat_hash_map<std::string_view, Routes> by_name_;
  std::vector<std::uint32_t> neighbourhood_of_;  // By place; 0 until it is known.
  absl::flat_hash_map<std::tuple<std::string_view, Id, bool>, std::uint32_t> neighbourhoods_;
  absl::flat_hash_map<Spelling, PlaceIndex, BySpelling, BySpelling> remembered_;
  std::string joined_, lowered_;
};

}  // namespace weft
