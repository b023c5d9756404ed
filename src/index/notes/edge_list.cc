#include "index/notes/edge_list.h"

#include <algorithm>
#include <memory>
#include <tuple>

#include "ontology/graph_tables.h"
#include "store/block_writer.h"

namespace weft {
namespace {

constexpr std::size_t kRowsPerBlock = 65'536;

auto KeyOf(const EdgeList::Support& s) { return std::tie(s.kind, s.source, s.target, s.type); }

}  // namespace

EdgeList::EdgeList(const Pipeline& pipeline, const Places& places)
    : places_(places), types_(pipeline.edges), by_place_(places.all().size()) {
  std::ranges::sort(types_, {}, [](const EdgeType* t) { return std::tie(t->kind, t->from->name, t->to->name); });
  for (const EdgeType* type : types_) {
    if (kinds_.empty() || kinds_.back() != type->kind) kinds_.push_back(type->kind);
    kind_of_type_.push_back(kinds_.size() - 1);
    for (const NodeType* node : {type->from, type->to}) {
      node_types_.resize(std::max<std::size_t>(node_types_.size(), node->rank + 1));
      node_types_[node->rank] = node->name;
    }
  }
}

LinkType EdgeList::Code(std::string_view link_type) {
  const std::size_t code = std::ranges::find(link_types_, link_type) - link_types_.begin();
  if (code == link_types_.size()) link_types_.emplace_back(link_type);
  return code;
}

EdgeList::Position EdgeList::Add(const EdgeType& type, PlaceIndex place, Id source, Id target, LinkType link,
                                 Micros at) {
  const auto rank = static_cast<std::uint8_t>(std::ranges::find(types_, &type) - types_.begin());
  const Micros seconds = at / kSecond;
  std::vector<Support>& supports = by_place_[place];
  supports.push_back({source, target, seconds > 0 && seconds < UINT32_MAX ? static_cast<std::uint32_t>(seconds) : 0,
                      kind_of_type_[rank], rank, link});
  ++size_;
  return {place, static_cast<std::uint32_t>(supports.size() - 1)};
}

void EdgeList::Encode(PlaceIndex place, BlockWriter& rows) {
  std::vector<Support> supports = std::move(by_place_[place]);
  std::erase_if(supports, [&](const Support& s) {
    return s.dropped || (s.source == s.target && TypeOf(s).from == TypeOf(s).to);
  });
  std::sort(supports.begin(), supports.end(), [&](const Support& a, const Support& b) {
    if (a.kind != b.kind) return a.kind < b.kind;
    if (a.source != b.source) return a.source < b.source;
    return KeyOf(a) != KeyOf(b) ? KeyOf(a) < KeyOf(b) : NameOf(a.link) < NameOf(b.link);
  });
  for (auto next = supports.begin(); next != supports.end();) {
    const Support& edge = *next;
    std::uint32_t earliest = 0;
    for (LinkType last = 0; next != supports.end() && KeyOf(*next) == KeyOf(edge); ++next) {
      if (next->link != last) rows[6].AddCode(last = next->link);
      if (next->seconds != 0 && (earliest == 0 || next->seconds < earliest)) earliest = next->seconds;
    }
    rows[0].Add(places_[place].path);
    rows[1].AddCode(edge.kind);
    rows[2].Add(edge.source);
    rows[3].Add(edge.target);
    rows[4].AddCode(TypeOf(edge).from->rank);
    rows[5].AddCode(TypeOf(edge).to->rank);
    rows[6].EndArray();
    rows[7].AddTime(earliest);
  }
}

std::vector<BlockSource> EdgeList::Blocks(std::size_t parts) {
  std::vector<BlockSource> sources;
  std::size_t weight = 0;
  for (PlaceIndex begin = 0, end = 0; sources.size() < parts; begin = end) {
    const std::size_t share = size_ * (sources.size() + 1) / parts;
    for (; end < by_place_.size() && weight < share; ++end) weight += by_place_[end].size();
    auto rows = std::make_shared<BlockWriter>(EdgeTable().columns);
    (*rows)[1].SetWords(kinds_);
    (*rows)[4].SetWords(node_types_);
    (*rows)[5].SetWords(node_types_);
    (*rows)[6].SetWords(link_types_);
    sources.emplace_back([this, rows, place = begin, end]() mutable {
      for (; place < end && rows->rows() < kRowsPerBlock; ++place) Encode(place, *rows);
      return rows->Take();
    });
  }
  return sources;
}

}  // namespace weft
