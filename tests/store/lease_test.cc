#include "store/lease.h"

#include <atomic>
#include <thread>

#include "base/parallel.h"
#include "support/stores.h"

namespace weft {
namespace {

TEST(Lease, HoldersTakeTurnsAndLeaveNothing) {
  const TempDatabase database(SharedServer().store());
  std::atomic<int> inside = 0, turns = 0;
  const auto hold = [&] {
    const Lease lease(database);
    EXPECT_EQ(++inside, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    --inside;
    ++turns;
  };
  RunTogether({hold, hold, hold, hold});
  EXPECT_EQ(turns, 4);
  EXPECT_THAT(database.TableNames(), testing::IsEmpty());
}

TEST(Lease, OneThatExpiredOrWhoseProcessDiedIsTakenOver) {
  const TempDatabase database(SharedServer().store());
  std::string this_host;
  {
    const Lease lease(database);
    this_host =
        Query(database, "SELECT splitByChar(' ', comment)[1] FROM system.tables WHERE database = currentDatabase()")
            .at(0);
  }
  const Micros later = database.store.Now() + kDay;
  for (const Sql& comment : {Sql("{} 2147483600 {}", {this_host, later}), Sql("1 1 5")}) {
    database.store.Execute(
        {"CREATE TABLE {} (held Bool) ENGINE = Null COMMENT '{}'", {database.Table("weft_lease_old"), comment}});
    const Lease lease(database);
    EXPECT_THAT(database.TableNames(), testing::ElementsAre(testing::Ne("weft_lease_old")));
  }
}

}  // namespace
}  // namespace weft
