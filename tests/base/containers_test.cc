// Against the plain containers that they stand in for.

#include <map>
#include <random>

#include "base/id_map.h"
#include "base/spool.h"
#include "support/stores.h"

namespace weft {
namespace {

TEST(IdMap, HoldsDenseSparseAndNegativeIdsInAnyOrder) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937_64 random(seed);
    IdMap<int, -1> map;
    std::map<Id, int> plain;
    map.Expect(seed % 2 == 0 ? 0 : 500);
    const auto draw = [&] { return static_cast<Id>(random() % 8 == 0 ? random() : random() % (300UL * (seed + 1))); };
    for (int value = 0; value < 2000; ++value) {
      const Id id = draw(), other = draw();
      map[id] = plain[id] = value;
      ASSERT_EQ(map.Find(other), plain.contains(other) ? plain[other] : -1) << seed;
    }
    for (const auto& [id, value] : plain) ASSERT_EQ(map.Find(id), value) << seed;
  }
}

TEST(Spool, KeepsOrderAndEditsWhateverItsLimit) {
  for (const std::size_t most_bytes : {0, 10, 100, 100'000}) {
    std::mt19937 random(most_bytes);
    Spool<int> spool(5, most_bytes);
    std::vector<std::vector<int>> plain(5);
    for (int value = 0; value < 333; ++value) {
      const std::size_t list = random() % 4;
      ASSERT_EQ(spool.Emplace(list, value), plain[list].size());
      plain[list].push_back(value);
    }
    for (std::size_t list = 0; list < plain.size(); ++list) {
      spool.Edit(list, [](std::span<int> items) { std::ranges::reverse(items); });
      std::ranges::reverse(plain[list]);
      std::vector<int> buffer;
      EXPECT_TRUE(std::ranges::equal(spool.Read(list, buffer), plain[list]));
      EXPECT_EQ(spool.Take(list), plain[list]);
    }
  }
}

}  // namespace
}  // namespace weft
