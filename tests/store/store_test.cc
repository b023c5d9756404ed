#include <fmt/core.h>

#include <csignal>
#include <numeric>

#include "base/parallel.h"
#include "store/block_writer.h"
#include "store/http_store.h"
#include "store/versioned_table.h"
#include "support/exports.h"
#include "support/service.h"
#include "support/stores.h"

namespace weft {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class StoreTest : public OnBothStores {
 protected:
  StoreTest() { store_.Execute("CREATE DATABASE " + database_.name); }

  std::string SelectText(const Sql& select) {
    std::string text;
    store_.ForEachRow(select, [&](const Row& row) { text = row.View(0); });
    return text;
  }

  TempDatabase database_{store_};
};

TEST_P(StoreTest, EveryLayoutSurvivesWritingAndReading) {
  BlockWriter rows({{"small", "Int8"},
                    {"maybe", "Nullable(Int64)"},
                    {"text", "Nullable(String)"},
                    {"label", "LowCardinality(String)"},
                    {"labels", "Array(LowCardinality(String))"},
                    {"day", "Date32"}});
  rows[3].SetWords({"x", "y"});
  rows[4].SetWords({"a", "b"});
  const std::string long_text = std::string(300, 'z') + '\0';
  rows[0].Add(-5), rows[1].Add(INT64_MIN), rows[2].Add(long_text), rows[3].AddCode(1), rows[5].Add(-1);
  rows[4].AddCode(1), rows[4].AddCode(0), rows[4].EndArray();
  rows[0].Add(7), rows[1].AddNull(), rows[2].AddNull(), rows[3].AddCode(0), rows[4].EndArray(), rows[5].Add(1);
  store_.Execute({"CREATE TABLE {} ({}) ENGINE = Memory", {database_.Table("t"), Structure(rows.columns())}});
  EXPECT_EQ(store_.Insert(database_.Table("t"), rows.columns(), [&] { return rows.Take(); }), 2U);

  EXPECT_THAT(Query(database_, "SELECT small, maybe, length(text), label, labels, day FROM t"),
              ElementsAre("-5\t-9223372036854775808\t301\ty\t['b','a']\t1969-12-31", "7\t\\N\t\\N\tx\t[]\t1970-01-02"));
  std::size_t seen = 0;
  store_.ForEachBlock({"SELECT *, toLowCardinality(text) FROM {}", {database_.Table("t")}}, [&](const Block& block) {
    seen += block.rows;
    EXPECT_EQ(block[0].Int(0), -5);
    EXPECT_EQ(block[1].Int(0), INT64_MIN);
    EXPECT_TRUE(block[1].IsNull(1) && block[2].IsNull(1) && block[6].IsNull(1));
    EXPECT_EQ(block[2].Text(0), long_text);
    EXPECT_EQ(block[3].Text(0), "y");
    EXPECT_THAT(block[4].Texts(0), ElementsAre("b", "a"));
    EXPECT_THAT(block[4].Texts(1), ElementsAre());
    EXPECT_EQ(block[5].Int(0), -1);
    EXPECT_EQ(block[6].Text(0), long_text);
  });
  EXPECT_EQ(seen, 2U);
}

TEST_P(StoreTest, MillionsOfRowsStreamInAndOutInBlocks) {
  BlockWriter rows(Columns{{"n", "Int64"}});
  store_.Execute({"CREATE TABLE {} (n Int64) ENGINE = MergeTree ORDER BY n", {database_.Table("t")}});
  Id next = 0;
  const auto blocks = [&] {
    while (next < 4'000'000 && rows.rows() < 100'000) rows[0].Add(next++);
    return rows.Take();
  };
  EXPECT_EQ(store_.Insert(database_.Table("t"), rows.columns(), blocks), 4'000'000U);
  std::size_t largest = 0;
  Id sum = 0;
  store_.ForEachBlock({"SELECT n, toLowCardinality(toString(n % 1000)) FROM {}", {database_.Table("t")}},
                      [&](const Block& block) {
                        largest = std::max(largest, block.rows);
                        for (std::size_t row = 0; row < block.rows; ++row) sum += block[0].Int(row);
                        EXPECT_EQ(block[1].Text(block.rows - 1), std::to_string(block[0].Int(block.rows - 1) % 1000));
                      });
  EXPECT_EQ(sum, Id{4'000'000} * 3'999'999 / 2);
  EXPECT_LT(largest, 500'000U);
}

TEST_P(StoreTest, BlocksOfWideRowsAreBoundedInBytes) {
  store_.Execute(
      {"CREATE TABLE {} ENGINE = MergeTree ORDER BY n AS SELECT number AS n, repeat(hex(MD5(toString(n))), 10000) AS "
       "text FROM numbers(500)",
       {database_.Table("t")}});
  std::size_t largest = 0, total = 0;
  store_.ForEachBlock({"SELECT text FROM {}", {database_.Table("t")}}, [&](const Block& block) {
    largest = std::max(largest, block.bytes.size());
    total += block.bytes.size();
  });
  EXPECT_GT(total, 160'000'000U);
  EXPECT_LT(largest, 32U << 20);
}

TEST_P(StoreTest, BoundTextStaysTextAtAnySize) {
  for (const std::string& text : Lines{"", "it's {a} \\N \\ \t\r\n'); DROP --", std::string("a\0b\xFF", 4), "\\N",
                                       "NULL", std::string(3'000'000, '\\')}) {
    EXPECT_TRUE(SelectText({"SELECT {}", {Sql::Value(text)}}) == text) << text.substr(0, 40);
  }
}

TEST_P(StoreTest, BoundSetsWorkAtAnySize) {
  for (const std::size_t size : {0, 1, 32, 33, 1'000'000}) {
    Ids ids(size);
    std::iota(ids.begin(), ids.end(), 5);
    EXPECT_EQ(store_.SelectInt({"SELECT countIf(number IN {0}) + countIf(toInt64(-1) IN {0}) FROM numbers(1100000)",
                                {Sql::Set(ids)}}),
              size);
  }
}

TEST_P(StoreTest, SoughtIdsAreNotTakenForOthersWithTheSameLowBits) {
  for (const Id first : {-70, 0, 5}) {
    Ids ids;
    for (Id i = 0; i < 100; ++i) ids.push_back(first + i * 3001);
    const Sql numbers = "(SELECT toInt64(number) - 100 AS id FROM numbers(400000))";
    EXPECT_EQ(store_.SelectIds({"SELECT id FROM {} WHERE {}", {numbers, Sql::SoughtIn("id", ids)}}), ids);
  }
}

TEST_P(StoreTest, ALongQueryCanHaveBoundValues) {
  const std::string text(350'000, 'x');
  EXPECT_EQ(SelectText({"SELECT concat(toString(length('a{}b')), {})", {text, Sql::Value("!")}}), "350002!");
}

TEST_P(StoreTest, AnInsertThatTheTableRefusesFails) {
  store_.Execute({"CREATE TABLE {} (n Int64, CONSTRAINT small CHECK n < 5) ENGINE = MergeTree ORDER BY n",
                  {database_.Table("t")}});
  BlockWriter rows(Columns{{"n", "Int64"}});
  rows[0].Add(7);
  EXPECT_THAT(ErrorOf([&] { store_.Insert(database_.Table("t"), rows.columns(), [&] { return rows.Take(); }); }),
              HasSubstr("small"));
}

// Neither store reports a setting that it does not know.
TEST_P(StoreTest, EverySettingTakesEffect) {
  for (const EngineSettings& settings : {ReadingSettings(), WritingAndSpeedSettings()}) {
    for (const auto& [name, value] : settings)
      EXPECT_EQ(SelectText({"SELECT value FROM system.settings WHERE name = '{}'", {name}}), value) << name;
  }
}

TEST_P(StoreTest, AnErrorAfterManyRowsIsThrownAndTheStoreGoesOn) {
  std::size_t rows = 0;
  // More than the 50 MB that curl may take in one call.
  const std::string select =
      "SELECT toString(number), throwIf(number = 7000000, 'late' || 'ness') FROM numbers(8000000)";
  EXPECT_THAT(ErrorOf([&] { store_.ForEachBlock(select, [&](const Block& block) { rows += block.rows; }); }),
              HasSubstr("lateness"));
  EXPECT_GT(rows, 0U);
  std::string printed;
  EXPECT_THAT(ErrorOf([&] { store_.Render({select, "", "TSV"}, [&](std::string_view text) { printed += text; }); }),
              HasSubstr("lateness"));
  EXPECT_EQ(printed.find("exception"), std::string::npos);
  EXPECT_EQ(store_.SelectInt("SELECT 2"), 2);
}

TEST_P(StoreTest, AUsersAnswerComesInPiecesAndASinkThatThrowsEndsIt) {
  const UserQuery query{"SELECT number + 1000000 FROM numbers(2000000); ", "", "TSVWithNames"};
  std::size_t size = 0, largest = 0;
  store_.Render(query, [&](std::string_view piece) {
    size += piece.size();
    largest = std::max(largest, piece.size());
  });
  EXPECT_EQ(size, std::string("plus(number, 1000000)\n").size() + 16'000'000);
  EXPECT_LT(largest, size);
  const auto refuse = [](std::string_view /*piece*/) { throw Error({.what = "no room"}); };
  EXPECT_THAT(ErrorOf([&] { store_.Render(query, refuse); }), HasSubstr("no room"));
  EXPECT_THAT(Query(database_, "SELECT 1 -- one"), ElementsAre("1"));
  EXPECT_THAT(Query(database_, "SELECT 'a' FORMAT CSV"), ElementsAre("\"a\""));
}

TEST_P(StoreTest, ARowThatImitatesAnErrorIsARow) {
  const std::string text = "\r\n__exception__\r\n\r\nCode: 1. DB::Exception: no\r\n__exception__\r\n";
  EXPECT_EQ(SelectText({"SELECT {}", {Sql::Value(text)}}), text);
}

TEST_P(StoreTest, FailedStatementsNameTheirCause) {
  EXPECT_THAT(ErrorOf([&] { store_.SelectInt("SELECT nothing"); }), HasSubstr("UNKNOWN_IDENTIFIER"));
  EXPECT_THAT(ErrorOf([&] { store_.Execute("DROP TABLE " + database_.Table("t")); }), HasSubstr("UNKNOWN_TABLE"));
  store_.Execute({"CREATE TABLE {} (n Int64) ENGINE = Memory", {database_.Table("t")}});
  std::string garbage = "\x01\x05not a block";
  EXPECT_THAT(ErrorOf([&] {
                store_.Insert(database_.Table("t"), {{"n", "Int64"}}, [&] { return std::exchange(garbage, ""); });
              }),
              HasSubstr("ClickHouse reported an error"));
}

TEST_P(StoreTest, AReaderOrWriterThatThrowsLeavesTheStoreUsable) {
  const auto give_up = [] { throw Error({.what = "gave up"}); };
  EXPECT_EQ(
      ErrorOf([&] { store_.ForEachBlock("SELECT number FROM numbers(1000000000)", [&](const Block&) { give_up(); }); }),
      "gave up");
  store_.Execute({"CREATE TABLE {} (n Int64) ENGINE = Memory", {database_.Table("t")}});
  BlockWriter rows(Columns{{"n", "Int64"}});
  rows[0].Add(1);
  const auto one_block = [&] {
    if (rows.rows() == 0) give_up();
    return rows.Take();
  };
  EXPECT_EQ(ErrorOf([&] { store_.Insert(database_.Table("t"), rows.columns(), one_block); }), "gave up");
  EXPECT_EQ(store_.SelectInt("SELECT 2"), 2);
}

TEST_P(StoreTest, QueriesCanNestAndRunInParallel) {
  const auto nested = [&] {
    store_.ForEachRow("SELECT number FROM numbers(5)", [&](const Row& row) {
      EXPECT_EQ(SelectText({"SELECT {}", {Sql::Value(std::to_string(row.Int(0)))}}), std::to_string(row.Int(0)));
    });
  };
  RunTogether({nested, nested, nested, nested});
}

TEST_P(StoreTest, ReconcileWritesOnlyTheDifferenceWithinItsScope) {
  const VersionedTable table{
      .name = "t", .columns = {{"id", "Int64"}, {"value", "Nullable(String)"}}, .sort_key = {"id"}};
  EnsureTables(database_, {&table});
  const auto want = [&](const char* rows, const char* scope = "id < 10") {
    return Reconcile(database_, table, scope, store_,
                     {"SELECT * FROM values('id Int64, value Nullable(String)', {})", {rows}});
  };
  EXPECT_EQ(want("(1, 'a'), (2, ''), (3, 'c'), (50, 'far')", "true"), 4U);
  EXPECT_EQ(want("(1, 'a'), (2, ''), (3, 'c')"), 0U);
  EXPECT_EQ(want("(1, 'a'), (2, NULL), (4, 'd')"), 3U);
  EXPECT_THAT(Query(database_, "SELECT id, value FROM t ORDER BY id"),
              ElementsAre("1\ta", "2\t\\N", "4\td", "50\tfar"));
  store_.Execute({"INSERT INTO {} VALUES (3, 'c', now64(6) + INTERVAL 1 DAY, true)", {database_.Table("t")}});
  EXPECT_EQ(want("(3, 'back')", "id = 3"), 1U);
  EXPECT_THAT(Query(database_, "SELECT value FROM t WHERE id = 3"), ElementsAre("back"));
}

TEST_P(StoreTest, ReconcileTakesManyRowsFromAnotherStoreAndLeavesNoScratchTable) {
  const VersionedTable table{.name = "t", .columns = {{"id", "Int64"}, {"value", "String"}}, .sort_key = {"id"}};
  EnsureTables(database_, {&table});
  Store& other = StoreOf(GetParam() == Backend::kServer ? Backend::kEmbedded : Backend::kServer);
  const auto want = [&](int first) {
    return Reconcile(database_, table, "true", other,
                     {"SELECT number AS id, hex(MD5(toString(id))) AS value FROM numbers({}, 300000)", {first}});
  };
  EXPECT_EQ(want(0), 300'000U);
  EXPECT_EQ(want(10), 20U);
  EXPECT_THAT(database_.TableNames(), ElementsAre("t"));
}

RUN_ON_BOTH_STORES(StoreTest);

std::string ErrorFrom(const ServerOptions& options) {
  return ErrorOf([&] { EXPECT_EQ(OpenHttpStore(options)->SelectInt("SELECT currentUser() = 'tester'"), 1); });
}

TEST(HttpStore, ThePasswordIsCheckedAndNeverShown) {
  const std::string address = fmt::format("127.0.0.1:{}", SharedServer().port());
  EXPECT_EQ(ErrorFrom({"http://" + address, Server::kUser, Server::kPassword}), "no error");
  const auto secret = HasSubstr("hunter2");
  EXPECT_THAT(ErrorFrom({"http://tester:hunter2@" + address}),
              AllOf(HasSubstr("check the user and password"), Not(secret)));
  EXPECT_THAT(ErrorFrom({fmt::format("http://tester:hunter2@127.0.0.1:{}", FreePort())}),
              AllOf(HasSubstr("check that it is running"), Not(secret)));
  EXPECT_THAT(ErrorFrom({"tcp://tester:hunter2@" + address}),
              AllOf(HasSubstr("not an http or https URL"), Not(secret)));
}

TEST(HttpStore, ASlowQueryIsWaitedForAndAStalledServerIsNot) {
  const Server server;
  const auto store = OpenHttpStore({.url = server.url(), .patience = std::chrono::seconds(1)});
  EXPECT_EQ(store->SelectInt("SELECT sleep(2.5) + 1"), 1);
  server.Signal(SIGSTOP);
  EXPECT_THAT(ErrorOf([&] { store->Now(); }), HasSubstr("neither a query nor a ping"));
  server.Signal(SIGCONT);
  EXPECT_EQ(store->SelectInt("SELECT 2"), 2);
}

TEST(HttpStore, HttpsNeedsATrustedCertificate) {
  const TlsFront front("IP:127.0.0.1", SharedServer().port());
  ServerOptions options{fmt::format("https://127.0.0.1:{}", front.port()), Server::kUser, Server::kPassword};
  EXPECT_THAT(ErrorFrom(options), HasSubstr("clickhouse.ca_file"));
  options.ca_file = front.authority();
  EXPECT_EQ(ErrorFrom(options), "no error");
}

}  // namespace
}  // namespace weft
