#include "index/notes/unresolved.h"

#include <algorithm>
#include <tuple>

#include "ontology/graph_tables.h"
#include "store/block_writer.h"

namespace weft {
namespace {

constexpr std::size_t kRowsPerBlock = 65'536;

auto KeyOf(const Unresolved& u) {
  return std::tie(u.place, u.owner_type->rank, u.owner_id, u.note, u.kind, u.reference);
}

void Encode(const Unresolved& reference, const Places& places, BlockWriter& rows) {
  rows[0].Add(places[reference.place].path);
  rows[1].Add(reference.owner_type->name);
  rows[2].Add(reference.owner_id);
  rows[3].Add(reference.note);
  rows[4].Add(reference.kind);
  rows[5].Add(reference.reference);
  rows[6].Add(reference.reason);
  rows[7].Add(reference.link_type);
  rows[8].Add(reference.wanted_type == nullptr ? "" : reference.wanted_type->name);
  rows[9].Add(reference.wanted_path);
  rows[10].Add(reference.wanted_place);
  rows[11].Add(reference.wanted_iid);
  rows[12].Add(reference.wanted_id);
  rows[13].AddTime(reference.at / kSecond);
}

}  // namespace

BlockSource UnresolvedBlocks(std::vector<Unresolved>& references, const Places& places) {
  // Several rows of tables can give one key; the order picks the same one in every pass.
  std::ranges::sort(references, {},
                    [](const auto& u) { return std::tuple_cat(KeyOf(u), std::tie(u.at, u.link_type)); });
  references.erase(std::ranges::unique(references, {}, KeyOf).begin(), references.end());
  return [&references, &places, next = std::size_t{0}]() mutable {
    BlockWriter rows(UnresolvedTable().columns);
    for (; next < references.size() && rows.rows() < kRowsPerBlock; ++next) Encode(references[next], places, rows);
    return rows.Take();
  };
}

}  // namespace weft
