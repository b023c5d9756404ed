#include "lake/reader.h"
#include "lake/writer.h"
#include "support/stores.h"

namespace weft {
namespace {

using testing::ElementsAre;

class LakeTest : public OnBothStores {
 protected:
  Lines Titles(const Sql& rows) {
    Lines titles;
    store_.ForEachRow({"SELECT title FROM {} WHERE title != '' ORDER BY id", {rows}},
                      [&](const Row& row) { titles.push_back(row.Text(0)); });
    return titles;
  }

  TempDatabase lake_{store_};
};

// Small and large tables, and whole and partial reads, each take different SQL.
TEST_P(LakeTest, TheNewestVersionWinsAcrossPathsInEveryKindOfRead) {
  CreateLakeTables(lake_, {"work_items", "siphon_notes", "siphon_users"});
  const std::string insert = "INSERT INTO " + lake_.Table("work_items");
  for (const char* rows : {"(1, 'a/', 'old', 1, 10, 0), (2, 'a/', 'deleted', 1, 10, 0), (3, 'a/', '', 1, 10, 1), (4, "
                           "'a/', 'left', 1, 10, 0)",
                           "(1, 'b/', 'moved', 1, 20, 0), (2, 'b/', '', 0, 20, 1), (3, 'b/', 'tied', 1, 10, 0), (4, "
                           "'a/', 'gone on', 2, 20, 0)"}) {
    store_.Execute(insert + " (id, traversal_path, title, iid, _siphon_replicated_at, _siphon_deleted) VALUES " + rows);
  }
  for (const bool large : {false, true}) {
    if (large) store_.Execute(insert + " (id) SELECT number FROM numbers(5, 100000)");
    LakeReader reader(lake_);
    EXPECT_THAT(Titles(reader.Live("work_items", "iid = 1")), ElementsAre("moved", "tied"));
    EXPECT_THAT(Titles(reader.Live("work_items")), ElementsAre("moved", "tied", "gone on"));
    EXPECT_THAT(Titles(reader.Live("work_items", "iid = 1")), ElementsAre("moved", "tied"));
    EXPECT_EQ(store_.SelectInt({"SELECT count() FROM {}", {reader.Live("work_items")}}), large ? 100'003 : 3);
  }
}

TEST_P(LakeTest, TheWriterFillsDefaultsAndReplacesOnlyItsScope) {
  CreateLakeTables(lake_, {"work_items", "siphon_notes", "siphon_users"});
  LakeWriter writer(lake_);
  const auto write = [&](const char* path, std::initializer_list<Id> ids) {
    for (const Id id : ids) writer.Add("work_items", {{"id", id}, {"state_id", "closed"}, {"due_date", 2 * kDay}});
    writer.Add("work_items", {{"id", *ids.begin()}, {"title", "a repeat"}});
    return writer.Replace("work_items", {"traversal_path = '{}'", {path}}, {{"traversal_path", Sql::Value(path)}});
  };
  EXPECT_EQ(write("1/", {1, 2}), 2U);
  EXPECT_EQ(write("2/", {3}), 1U);
  EXPECT_EQ(write("1/", {1, 2}), 0U);
  EXPECT_EQ(write("1/", {1}), 1U);
  EXPECT_THAT(Query(lake_, "SELECT id, title, state_id, due_date, time_estimate, weight FROM work_items ORDER BY id"),
              ElementsAre("1\t\t2\t1970-01-03\t0\t\\N", "3\t\t2\t1970-01-03\t0\t\\N"));
}

TEST_P(LakeTest, RowsStagedBeyondMemoryArriveWholeOrNotAtAll) {
  CreateLakeTables(lake_, {"work_items", "siphon_notes", "siphon_users"});
  const Lines tables = lake_.TableNames();
  const std::string text(1000, 'x');
  for (const bool publish : {false, true}) {
    {
      LakeWriter writer(lake_);
      for (int id = 0; id < 20'000; ++id) writer.Add("work_items", {{"id", id}, {"title", text}});
      EXPECT_GT(lake_.TableNames().size(), tables.size());
      if (publish) writer.Replace("work_items", "true");
    }
    EXPECT_EQ(lake_.TableNames(), tables);
    EXPECT_THAT(Query(lake_, "SELECT sum(length(title)) FROM work_items"), ElementsAre(publish ? "20000000" : "0"));
  }
}

RUN_ON_BOTH_STORES(LakeTest);

}  // namespace
}  // namespace weft
