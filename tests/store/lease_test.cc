#include "store/lease.h"

#include <unistd.h>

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

TEST(Lease, ScopesExcludeThemselvesAndAWaitingWholeGoesFirst) {
  const TempDatabase database(SharedServer().store());
  const auto free = [&](const char* scope) {
    return ErrorOf([&] { const Lease lease(database, scope, {}); }) == "no error";
  };
  std::optional<Lease> job(std::in_place, database, "Job");
  EXPECT_FALSE(free("Job"));
  EXPECT_FALSE(free(""));
  EXPECT_TRUE(free("Job.1.0"));
  RunTogether({[&] { const Lease whole(database); },
               [&] {
                 EXPECT_TRUE(Eventually([&] { return !free("Stage"); }, 10));
                 EXPECT_TRUE(free("+apart"));
                 job.reset();
               }});
  EXPECT_THAT(database.TableNames(), testing::IsEmpty());
}

TEST(Lease, OneThatExpiredOrWhoseHolderIsGoneIsTakenOver) {
  const TempDatabase database(SharedServer().store());
  std::string this_host;
  {
    const Lease lease(database);
    this_host =
        Query(database, "SELECT splitByChar(' ', comment)[1] FROM system.tables WHERE database = currentDatabase()")
            .at(0);
  }
  const Micros later = database.store.Now() + kDay;
  for (const Sql& comment :
       {Sql("{} 2147483600 {}", {this_host, later}), Sql("1 1 5"), Sql("{} {} {}", {this_host, getpid(), later})}) {
    database.store.Execute(
        {"CREATE TABLE {} (held Bool) ENGINE = Null COMMENT '{}'", {database.Table("weft_lease_old"), comment}});
    const Lease lease(database);
    EXPECT_THAT(database.TableNames(), testing::ElementsAre(testing::Ne("weft_lease_old")));
  }
}

TEST(Lease, TakingItEndsWhatAnEarlierWriterLeftRunningAndAKilledQueryIsNotTriedAgain) {
  const TempDatabase database(SharedServer().store());
  database.store.Execute("CREATE DATABASE " + database.name);
  database.store.Execute({"CREATE TABLE {} (n UInt8) ENGINE = Null", {database.Table("t")}});
  const auto endless = [&] {
    try {
      database.store.Execute(
          {"INSERT INTO {} SELECT sleep(0.05) FROM numbers(600) SETTINGS max_block_size = 1", {database.Table("t")}});
      ADD_FAILURE() << "it ran to its end";
    } catch (const Error& error) {
      EXPECT_FALSE(error.problem().may_pass) << error.what();
    }
  };
  const auto take_over = [&] {
    while (Query(database, "SELECT 1 FROM system.processes WHERE query_kind = 'Insert'").empty()) continue;
    const Lease lease(database);
  };
  RunTogether({endless, take_over});
}

}  // namespace
}  // namespace weft
