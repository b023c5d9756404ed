#include "index/notes/edge_list.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <memory>
#include <tuple>

#include "ontology/graph_tables.h"
#include "store/block_writer.h"

namespace weft {
namespace {

auto KeyOf(const EdgeList::Support& s) { return std::tie(s.source, s.target, s.type); }

}  // namespace

EdgeList::EdgeList(const Pipeline& pipeline, const Places& places, std::size_t most_bytes)
    : places_(places), types_(pipeline.edges), runs_(0, most_bytes), first_run_(places.all().size(), kNoRun) {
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
  if (first_run_[place] == kNoRun) {
    first_run_[place] = runs_.lists();
    runs_.AddLists(kinds_.size());
    filled_.push_back(place);
  }
  const std::uint32_t run = first_run_[place] + kind_of_type_[rank];
  const Micros seconds = at / kSecond;
  ++size_;
  const std::uint32_t known_seconds = seconds > 0 && seconds < UINT32_MAX ? static_cast<std::uint32_t>(seconds) : 0;
  return {run, static_cast<std::uint32_t>(runs_.Emplace(run, source, target, known_seconds, rank, link))};
}

// By key, and then by link type. The first step compares without a branch, and leaves only its ties to the second.
std::vector<EdgeList::Support> EdgeList::TakeSorted(std::uint32_t run) {
  std::vector<Support> supports = runs_.Take(run);
  std::erase_if(supports, [&](const Support& s) {
    return s.dropped || (s.source == s.target && TypeOf(s).from == TypeOf(s).to);
  });
  const auto by_source = [](const Support& a, const Support& b) { return a.source < b.source; };
  const auto by_rest = [&](const Support& a, const Support& b) {
    return KeyOf(a) != KeyOf(b) ? KeyOf(a) < KeyOf(b) : NameOf(a.link) < NameOf(b.link);
  };
  boost::sort::pdqsort_branchless(supports.begin(), supports.end(), by_source);
  for (auto begin = supports.begin(), end = begin; begin != supports.end(); begin = end) {
    while (end != supports.end() && end->source == begin->source) ++end;
    if (end - begin > 1) std::sort(begin, end, by_rest);
  }
  return supports;
}

// Returns how many supports it used before the block was full.
std::size_t EdgeList::Encode(std::span<const Support> supports, PlaceIndex place, BlockWriter& rows) const {
  auto next = supports.begin();
  while (next != supports.end() && rows[1].rows() < kRowsPerBlock) {
    const Support& edge = *next;
    std::uint32_t earliest = 0;
    for (LinkType last = 0; next != supports.end() && KeyOf(*next) == KeyOf(edge); ++next) {
      if (next->link != last) rows[6].AddCode(last = next->link);
      if (next->seconds != 0 && (earliest == 0 || next->seconds < earliest)) earliest = next->seconds;
    }
    rows[1].AddCode(kind_of_type_[edge.type]);
    rows[2].Add(edge.source);
    rows[3].Add(edge.target);
    rows[4].AddCode(TypeOf(edge).from->rank);
    rows[5].AddCode(TypeOf(edge).to->rank);
    rows[6].EndArray();
    rows[7].AddTime(earliest);
  }
  rows[0].AddRun(places_[place].path, rows[1].rows() - rows[0].rows());
  return next - supports.begin();
}

BlockSource EdgeList::BlocksOf(std::vector<std::uint32_t> runs) {
  auto rows = std::make_shared<BlockWriter>(WithRunsFirst(EdgeTable().columns));
  (*rows)[1].SetWords(kinds_);
  (*rows)[4].SetWords(node_types_);
  (*rows)[5].SetWords(node_types_);
  (*rows)[6].SetWords(link_types_);
  return [this, rows, runs = std::move(runs), taken = std::size_t{0}, supports = std::vector<Support>(),
          used = std::size_t{0}]() mutable {
    while (rows->rows() < kRowsPerBlock && (used < supports.size() || taken < runs.size())) {
      if (used == supports.size()) {
        supports = TakeSorted(runs[taken++]);
        used = 0;
      }
      used += Encode(std::span(supports).subspan(used), PlaceOf(runs[taken - 1]), *rows);
    }
    return rows->Take();
  };
}

std::vector<BlockSource> EdgeList::Blocks(std::size_t parts) {
  std::vector<std::vector<std::uint32_t>> runs(parts);
  std::size_t before = 0;
  for (const std::uint32_t first : first_run_) {
    for (std::uint32_t run = first; first != kNoRun && run < first + kinds_.size(); before += runs_.SizeOf(run++)) {
      if (runs_.SizeOf(run) > 0) runs[before * parts / size_].push_back(run);
    }
  }
  std::vector<BlockSource> sources;
  for (std::vector<std::uint32_t>& part : runs) sources.push_back(BlocksOf(std::move(part)));
  return sources;
}

}  // namespace weft
