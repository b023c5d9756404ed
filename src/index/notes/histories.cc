#include "index/notes/histories.h"

#include <algorithm>
#include <tuple>

namespace weft {
namespace {

// Calls `visit` with each run of `events` that has one `key`.
template <class Event, class Key, class Visit>
void ForEachRun(std::vector<Event>& events, Key key, Visit visit) {
  std::ranges::sort(events, {}, [&](const Event& event) { return std::pair(key(event), event.when); });
  for (auto begin = events.begin(), end = begin; begin != events.end(); begin = end) {
    while (end != events.end() && key(*end) == key(*begin)) ++end;
    visit(std::span<const Event>(begin, end));
  }
}

}  // namespace

void Histories::AddRelationNote(const Node& item, const Node& other, Meaning meaning, When when) {
  if (item.id == other.id) return;
  const Says says = meaning == Meaning::kUnrelates ? Says::kUnrelated
                    : meaning == Meaning::kRelates ? Says::kRelated
                                                   : Says::kBlocks;
  relation_events_.push_back(
      {meaning == Meaning::kBlockedBy ? Pair(other, item) : Pair(item, other), says, false, when});
}

void Histories::AddLink(const Node& source, const Node& target, bool blocks, Micros at) {
  if (source.id == target.id) return;
  relation_events_.push_back({{source, target}, blocks ? Says::kBlocks : Says::kRelated, true, {at, 0}});
}

// `events` are those of one pair, oldest first.
void Histories::Decide(std::span<const RelationEvent> events, std::vector<Relation>& relations) {
  const auto agree = [](const RelationEvent& a, const RelationEvent& b) {
    return a.says == b.says && a.ends.first.id == b.ends.first.id;
  };
  const auto support = [&](const RelationEvent& event) {
    const char* link_type = event.says == Says::kBlocks ? "blocks" : event.says == Says::kRelated ? "relates_to" : "";
    relations.push_back({event.ends, link_type, event.when.at});
  };
  std::vector<const RelationEvent*> deciding;
  for (const RelationEvent& event : events) {
    if (event.from_table) deciding.push_back(&event);
  }
  if (deciding.empty()) deciding.push_back(&events.back());
  for (const RelationEvent* decider : deciding) {
    support(*decider);
    if (decider->says == Says::kUnrelated) continue;
    // The notes since the last one that said otherwise support it too.
    for (auto note = events.rbegin(); note != events.rend() && (note->from_table || agree(*note, *decider)); ++note) {
      if (!note->from_table) support(*note);
    }
  }
}

std::vector<Histories::Relation> Histories::Relations(const Places& places) {
  const auto order = [&](const Node& node) {
    return std::tuple(std::max<Id>(places[node.place].key, 0), node.iid, node.id);
  };
  for (RelationEvent& event : relation_events_) {
    auto& [source, target] = event.ends;
    if (event.says != Says::kBlocks && order(target) < order(source)) std::swap(source, target);
  }
  std::vector<Relation> relations;
  ForEachRun(
      relation_events_,
      [](const RelationEvent& e) -> std::pair<Id, Id> { return std::minmax(e.ends.first.id, e.ends.second.id); },
      [&](std::span<const RelationEvent> events) { Decide(events, relations); });
  return relations;
}

IdPairs Histories::RelatedPairs() const {
  IdPairs pairs;
  for (const RelationEvent& event : relation_events_)
    pairs.emplace_back(std::minmax(event.ends.first.id, event.ends.second.id));
  return pairs;
}

void Histories::AddKinshipNote(const Node& item, const Node& other, std::string_view role, bool ends, When when) {
  kinship_events_.push_back({{other, item}, role, ends, when});
}

std::vector<Histories::Relation> Histories::Kinships() {
  std::vector<Relation> kinships;
  ForEachRun(
      kinship_events_, [](const KinshipEvent& e) { return std::tuple(e.ends.first.id, e.ends.second.id, e.role); },
      [&](std::span<const KinshipEvent> events) {
        const std::string link_type = (events.back().ended ? "former_" : "") + std::string(events.back().role);
        for (const KinshipEvent& event : events) kinships.push_back({event.ends, link_type, event.when.at});
      });
  return kinships;
}

void Histories::AddMergeNote(const Node& merge_request, std::string_view sha, When when) {
  if (!merge_request.merged) return;
  When& last = last_merge_note_.try_emplace(merge_request.id, when).first->second;
  last = std::max(last, when);
  if (!sha.empty()) auto_merges_.push_back({merge_request, when, std::string(sha)});
}

std::vector<Histories::AutoMerge> Histories::TakeAutoMerges() {
  std::erase_if(auto_merges_, [&](const AutoMerge& set) { return set.when < last_merge_note_[set.merge_request.id]; });
  last_merge_note_.clear();
  return std::exchange(auto_merges_, {});
}

}  // namespace weft
