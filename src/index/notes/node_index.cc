#include "index/notes/node_index.h"

#include <limits>

#include "base/parallel.h"
#include "ontology/extraction.h"
#include "store/block_writer.h"

namespace weft {
namespace {

constexpr std::size_t kLookAhead = 8;

}  // namespace

const Node* NodeIndex::Find(const NodeType& type, Id id) const {
  const OfType& known = types_[type.rank];
  // Notes tend to come in the order of their items, so the next one is usually close to the last.
  for (std::size_t i = known.last_found; i < std::min(known.last_found + kLookAhead, known.nodes.size()); ++i) {
    if (known.nodes[i].id == id) return &known.nodes[known.last_found = i];
  }
  const std::uint32_t found = known.by_id.Find(id);
  return found == kAbsent ? nullptr : &known.nodes[known.last_found = found];
}

const Node* NodeIndex::Find(const NodeType& type, PlaceIndex place, std::int32_t iid) const {
  const OfType& known = types_[type.rank];
  if (known.by_iid.empty()) return nullptr;
  const std::uint32_t found = known.by_iid[place].Find(iid);
  return found == kAbsent ? nullptr : &known.nodes[found];
}

void NodeIndex::Load(const NodeType& type, const RowFilter& filter) {
  if (pass_.lake.Size(type.source) == 0) return;
  OfType& known = types_[type.rank];
  const bool numbered = IsNumbered(type);
  if (numbered) known.by_iid.resize(pass_.places.all().size());
  const Sql select("SELECT id, {}, {}, {}, {} {}",
                   {type.global() ? "0" : type.place, numbered ? "iid" : "0", numbered ? "created_at" : "0",
                    type.name == "MergeRequest" ? "state_id = 3" : "0", FromNodeRows(pass_.lake, type, filter, "")});
  pass_.lake.store().ForEachBlock(select, [&](const Block& block) {
    for (std::size_t row = 0; row < block.rows; ++row) {
      const Id iid = block[2].Int(row);
      Node node{.id = block[0].Int(row),
                .created_at = block[3].Int(row),
                .merged = block[4].Int(row) != 0,
                .place = pass_.places.Find(block[1].Int(row)),
                .iid = iid > 0 && iid <= std::numeric_limits<std::int32_t>::max() ? static_cast<std::int32_t>(iid) : 0};
      const auto position = static_cast<std::uint32_t>(known.nodes.size());
      if ((!type.global() && node.place == kNoPlace) || known.by_id.Find(node.id) != kAbsent) continue;
      known.by_id[node.id] = position;
      known.nodes.push_back(node);
      if (node.iid == 0) continue;
      std::uint32_t& first = known.by_iid[node.place][node.iid];
      if (first != kAbsent) known.nodes[first].shares_iid = true;
      first = std::min(first, position);
    }
  });
}

void NodeIndex::LoadAll(const NodeType& type) {
  OfType& known = types_[type.rank];
  const std::uint64_t size = pass_.lake.Size(type.source);
  known.nodes.reserve(size);
  known.by_id.Expect(size);
  known.complete = true;
  Load(type, {});
}

Ids NodeIndex::Loaded(const NodeType& type) const {
  std::vector<Id> ids;
  for (const Node& node : types_[type.rank].nodes) ids.push_back(node.id);
  return ToIds(std::move(ids));
}

void NodeIndex::LoadWanted(const NodeType& type) {
  OfType& known = types_[type.rank];
  std::erase_if(known.wanted_ids, [&](Id id) { return known.by_id.Find(id) != kAbsent; });
  const Ids ids = ToIds(known.wanted_ids);
  if (!ids.empty()) Load(type, RowFilter::OnId(Sql::In("id", ids)));
  BlockWriter pairs({{"place", "Int64"}, {"iid", "Int64"}});
  for (const Id key : ToIds(known.wanted_iids)) {
    pairs[0].Add(pass_.places[PlaceOf(key)].key);
    pairs[1].Add(IidOf(key));
  }
  if (pairs.rows() > 0) Load(type, {"({}, ifNull(iid, 0)) IN {}", {type.place, Sql::Table(pairs)}});
}

void NodeIndex::Fetch() {
  std::vector<std::function<void()>> loads;
  for (const NodeType* type : wanted_types_) {
    const OfType& known = types_[type->rank];
    if (known.complete) {
      for (const Id key : known.wanted_iids) {
        const Node* node = Find(*type, PlaceOf(key), IidOf(key));
        if (node == nullptr) continue;
        // It can lie across two cache lines.
        __builtin_prefetch(node);
        __builtin_prefetch(&node->iid);
      }
    } else {
      loads.emplace_back([this, type] { LoadWanted(*type); });
    }
  }
  if (!loads.empty()) RunTogether(loads);
  for (const NodeType* type : wanted_types_) {
    types_[type->rank].wanted_ids.clear();
    types_[type->rank].wanted_iids.clear();
  }
  wanted_types_.clear();
}

}  // namespace weft
