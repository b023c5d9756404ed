#include "index/notes/directory.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"

namespace weft {
namespace {

constexpr std::uint32_t kMoved = UINT32_MAX;
constexpr std::size_t kMostRemembered = 100'000;

void AddOnce(Destination& found, PlaceIndex place) {
  if (place != kNoPlace && std::ranges::find(found.places, place) == found.places.end()) found.places.push_back(place);
}

// Keeps only the routes that `better` picks, if it picks any.
template <class Routes, class Predicate>
void Prefer(Routes& routes, Predicate better) {
  if (routes.size() < 2 || std::ranges::none_of(routes, better)) return;
  routes.erase(std::remove_if(routes.begin(), routes.end(), std::not_fn(better)), routes.end());
}

}  // namespace

Directory::Directory(LakeReader& lake, const Places& places) : places_(places), neighbourhood_of_(places.all().size()) {
  const auto select = [&](const char* table, bool former) {
    return Sql(
        "SELECT if(source_type = 'Project', source_id, -source_id), path, {}, created_at FROM {} "
        "WHERE source_type IN ('Project', 'Namespace')",
        {former, lake.Live(table)});
  };
  lake.store().ForEachRow({"{} UNION ALL {}", {select(kRoutes, false), select(kRedirects, true)}}, [&](const Row& row) {
    routes_.push_back({row.Text(1), Lower(row.View(1)), row.Int(0), row.Int(2) != 0, row.Int(3)});
  });
  std::ranges::sort(routes_, {},
                    [](const Route& r) { return std::tuple(!r.former, r.until, std::string_view(r.path), r.place); });
  for (const Route& route : routes_) {
    by_path_[route.lower].push_back(&route);
    by_place_[route.place].push_back(&route);
  }
}

// A current route beats a former one, and the exact spelling beats another letter case.
Directory::Routes Directory::Lookup(std::string_view path, int wanted) {
  lowered_.resize(path.size());
  std::ranges::transform(path, lowered_.begin(), LowerAscii);
  Routes routes;
  const auto found = by_path_.find(lowered_);
  if (found == by_path_.end()) return routes;
  for (const Route* route : found->second) {
    if ((wanted & (route->place > 0 ? kProject : kGroup)) != 0) routes.push_back(route);
  }
  Prefer(routes, [](const Route* route) { return !route->former; });
  Prefer(routes, [&](const Route* route) { return route->path == path; });
  return routes;
}

bool Directory::Collect(std::string_view parent, std::string_view path, int wanted, Destination& found) {
  if (!parent.empty()) path = joined_.assign(parent).append("/").append(path);
  const Routes routes = Lookup(path, wanted);
  for (const Route* route : routes) {
    const PlaceIndex place = places_.Find(route->place);
    found.not_enabled |= place == kNoPlace;
    AddOnce(found, place);
  }
  return !routes.empty();
}

std::string_view Directory::CurrentPath(PlaceIndex place) const {
  const auto own = by_place_.find(places_[place].key);
  return own == by_place_.end() || own->second.back()->former ? "" : std::string_view(own->second.back()->path);
}

// One segment is relative to a group itself, and to a project's parent.
std::string_view Directory::BaseOf(PlaceIndex home, std::string_view path) const {
  return places_[home].is_project() ? ParentPath(path) : path;
}

// The path is relative to where `home` was when the note was written. Where that is not known, each parent counts.
void Directory::CollectChild(PlaceIndex home, const Reference& reference, Micros time, int wanted, Destination& found) {
  const auto own = by_place_.find(places_[home].key);
  if (own == by_place_.end()) return;
  for (const Route* route : own->second) {
    const bool dated = route->former && route->until > 0 && time > 0;
    if (dated && route->until <= time) continue;
    const std::string_view base = BaseOf(home, route->path);
    if (!base.empty() && !Collect(base, reference.path, wanted, found) && route->former) {
      // The group was renamed, and this child came later or left no redirect.
      for (const Route* group : Lookup(base, kGroup)) {
        const Route* current = by_place_[group->place].back();
        if (!current->former) Collect(current->path, reference.path, wanted, found);
      }
    }
    if (dated) return;
  }
}

// Places that have never moved share one if a segment means the same in each.
std::uint32_t Directory::NeighbourhoodOf(PlaceIndex home) {
  std::uint32_t& known = neighbourhood_of_[home];
  if (known != 0) return known;
  const Place& place = places_[home];
  const auto own = by_place_.find(place.key);
  if (own == by_place_.end() || own->second.size() != 1 || own->second.front()->former) return known = kMoved;
  const std::tuple key(BaseOf(home, own->second.front()->path), place.parent, place.is_project());
  return known = neighbourhoods_.try_emplace(key, neighbourhoods_.size() + 1).first->second;
}

Destination Directory::Resolve(PlaceIndex home, const Reference& reference, Micros time, bool absolute) {
  const Place& place = places_[home];
  const bool is_item = reference.kind == RefKind::kWorkItem;
  Destination found{.in_group = reference.kind == RefKind::kEpic || (is_item && reference.called_epic)};
  if (reference.path.empty()) {
    if (reference.kind == RefKind::kEpic && place.is_project()) {
      AddOnce(found, places_.Find(place.parent));
    } else if (is_item || reference.kind == RefKind::kEpic || place.is_project()) {
      found.places.push_back(home);
    }
    return found;
  }
  const bool is_full =
      absolute || reference.kind == RefKind::kEpic || reference.path.find('/') != std::string_view::npos;
  const std::uint32_t neighbourhood = is_full ? 0 : NeighbourhoodOf(home);
  const std::uint32_t context = neighbourhood << 2 | (is_item ? 2 : 0) | (found.in_group ? 1 : 0);
  if (const auto known = remembered_.find(SpellingView(context, reference.path)); known != remembered_.end()) {
    found.places.push_back(known->second);
    return found;
  }
  Search(home, reference, time, is_full, found);
  if (neighbourhood == kMoved || found.places.size() != 1 || found.not_enabled) return found;
  Spelling spelling{context};
  spelling.size = reference.path.copy(spelling.path.data(), spelling.path.size());
  if (remembered_.size() == kMostRemembered) remembered_.clear();
  if (spelling.size == reference.path.size()) remembered_.emplace(spelling, found.places.front());
  return found;
}

void Directory::Search(PlaceIndex home, const Reference& reference, Micros time, bool is_full, Destination& found) {
  const Place& place = places_[home];
  const bool is_item = reference.kind == RefKind::kWorkItem;
  const int wanted = found.in_group ? kGroup : kProject | (is_item ? kGroup : 0);
  if (is_full) return static_cast<void>(Collect("", reference.path, wanted, found));
  // From a project, one segment never means a sibling subgroup.
  CollectChild(home, reference, time, place.is_project() ? wanted & kProject : wanted, found);
  if (!is_item) return;
  Collect("", reference.path, kGroup, found);
  if (const auto parent = by_place_.find(place.parent); place.is_project() && parent != by_place_.end()) {
    const auto named = [&](const Route* route) {
      return std::ranges::equal(LastSegment(route->lower), reference.path, {}, {}, LowerAscii);
    };
    if (std::ranges::any_of(parent->second, named)) AddOnce(found, places_.Find(place.parent));
  }
}

std::string Directory::LikelyPath(PlaceIndex home, const Reference& reference, const Destination& found) const {
  if (!found.places.empty()) return std::string(CurrentPath(found.places.front()));
  const std::string_view base = BaseOf(home, CurrentPath(home));
  if (reference.path.empty()) return std::string(base);
  if (found.in_group || base.empty() || reference.path.find('/') != std::string_view::npos) {
    return std::string(reference.path);
  }
  return std::string(base).append("/").append(reference.path);
}

std::vector<Id> Directory::Namesakes(Id place) {
  if (by_name_.empty()) {
    for (const Route& route : routes_) by_name_[LastSegment(route.lower)].push_back(&route);
  }
  std::vector<Id> others;
  const auto own = by_place_.find(place);
  for (const Route* route : own == by_place_.end() ? Routes() : own->second) {
    for (const Route* other : by_name_[LastSegment(route->lower)]) {
      if (other->place != place) others.push_back(other->place);
    }
  }
  return others;
}

}  // namespace weft
