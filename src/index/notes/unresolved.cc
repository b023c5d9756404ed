#include "index/notes/unresolved.h"

#include <algorithm>
#include <tuple>

#include "index/notes/edge_list.h"
#include "ontology/graph_tables.h"
#include "store/block_writer.h"

namespace weft {
namespace {

auto KeyOf(const Unresolved& u) { return std::tie(u.owner_type->rank, u.owner_id, u.note, u.kind, u.reference); }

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

UnresolvedList::UnresolvedList(const Places& places, std::size_t most_bytes)
    : places_(places), references_(places.all().size(), most_bytes), texts_(places.all().size(), most_bytes / 2) {}

void UnresolvedList::Add(const Unresolved& reference) {
  const Unresolved& u = reference;
  references_.Emplace(u.place, u);
  texts_.AddTexts(u.place, {u.kind, u.link_type, u.reference, u.reason, u.wanted_path});
}

// Their views are into `texts`.
std::vector<Unresolved> UnresolvedList::TakeSorted(PlaceIndex place, std::vector<char>& texts) {
  std::vector<Unresolved> references = references_.Take(place);
  texts = texts_.Take(place);
  const char* at = texts.data();
  for (Unresolved& u : references) {
    for (std::string_view* text : {&u.kind, &u.link_type, &u.reference, &u.reason, &u.wanted_path})
      *text = TextSpool::Next(at);
  }
  // Several rows of tables can give one key; the order picks the same one in every pass.
  std::ranges::sort(references, {},
                    [](const auto& u) { return std::tuple_cat(KeyOf(u), std::tie(u.at, u.link_type)); });
  references.erase(std::ranges::unique(references, {}, KeyOf).begin(), references.end());
  return references;
}

BlockSource UnresolvedList::Blocks() {
  return [this, place = PlaceIndex{0}, texts = std::vector<char>(), references = std::vector<Unresolved>(),
          next = std::size_t{0}]() mutable {
    BlockWriter rows(UnresolvedTable().columns);
    while (rows.rows() < kRowsPerBlock && (next < references.size() || place < references_.lists())) {
      if (next < references.size()) {
        Encode(references[next++], places_, rows);
      } else {
        references = TakeSorted(place++, texts);
        next = 0;
      }
    }
    return rows.Take();
  };
}

}  // namespace weft
