#include "sources/postgres/replicate.h"

#include <thread>

#include "base/text.h"
#include "index/indexer.h"
#include "sources/export/importer.h"
#include "support/faulty_store.h"
#include "support/gitlab_database.h"
#include "support/service.h"
#include "support/stores.h"

namespace weft {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Too random to compress, so it is stored out of line.
constexpr const char* kLargeText = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 500) n)";

class ReplicateTest : public testing::Test {
 protected:
  ReplicateTest() {
    model_.OpenIssue(11);
    postgres_.Become(model_);
  }

  ReplicateReport Run(const std::string& statements = "") {
    if (!statements.empty()) postgres_.Run(statements);
    return Replicate(lake_, graph_, options_);
  }
  Lines Notes(const std::string& columns) {
    return Query(lake_, "SELECT " + columns + " FROM siphon_notes ORDER BY id");
  }
  std::string Slot(const std::string& value) {
    return postgres_.Text("SELECT " + value +
                          " FROM pg_replication_slots WHERE database = current_database() AND NOT temporary");
  }
  std::jthread Follow() {
    return std::jthread([this, options = options_](const std::stop_token& stop) mutable {
      options.once = false;
      options.stop = stop;
      EXPECT_EQ(ErrorOf([&] { Replicate(lake_, graph_, options); }), "no error");
    });
  }

  GitLabModel model_{1};
  GitLabDatabase postgres_;
  TempDatabase lake_{SharedServer().store()}, graph_{lake_.store};
  ReplicateOptions options_{.urls = {{"main", postgres_.url()}}, .once = true};
};

TEST_F(ReplicateTest, ValuesAreTheSameByCopyAndByStream) {
  for (const std::string id : {"1", "2"}) {
    Run(ReplaceAll(
        R"(INSERT INTO merge_requests (id, title, squash_commit_sha, created_at, updated_at, target_project_id) VALUES (ID, E'a\tb\\N\r\né', '\x00ff5c', '2026-07-30 06:30:01.25', 'infinity', 11);
        INSERT INTO issues (id, closed_at) VALUES (ID, '2026-07-30 06:30:01+02'); INSERT INTO p_ci_builds (id, partition_id, coverage) VALUES (ID, 1, 87.5);
        INSERT INTO users (id, last_activity_on) VALUES (10 + ID, '1969-12-31');
        INSERT INTO security_findings VALUES (ID, 1, 11, '01234567-89ab-7cde-8f00-000000000001', NULL, '{"a": 1}'))",
        "ID", id));
  }
  const auto both = [&](const std::string& columns, const std::string& from) {
    return Query(lake_, "SELECT " + columns + ", count() FROM " + from + " GROUP BY ALL");
  };
  EXPECT_THAT(both("title, squash_commit_sha, created_at, toYear(updated_at), state_id, merge_status, traversal_path",
                   "merge_requests"),
              ElementsAre("a\\tb\\\\N\\r\\né\t00ff5c\t2026-07-30 06:30:01.250000\t1970\t1\tunchecked\t1/5/111/\t2"));
  EXPECT_THAT(both("closed_at", "work_items WHERE id < 3"), ElementsAre("2026-07-30 04:30:01.000000\t2"));
  EXPECT_THAT(both("coverage", "siphon_p_ci_builds"), ElementsAre("87.5\t2"));
  EXPECT_THAT(both("last_activity_on", "siphon_users WHERE id > 10"), ElementsAre("1969-12-31\t2"));
  EXPECT_THAT(both("uuid, overridden_uuid, finding_data", "siphon_security_findings"),
              ElementsAre("01234567-89ab-7cde-8f00-000000000001\t\\N\t{}\t2"));
}

TEST_F(ReplicateTest, AStopEndsTheWaitForASlotAndTheNextRunMakesIt) {
  Postgres open(postgres_.url(), false);
  open.Run("BEGIN; SELECT txid_current()");
  std::jthread waiting([this, options = options_](const std::stop_token& stop) mutable {
    options.stop = stop;
    EXPECT_THAT(ErrorOf([&] { Replicate(lake_, graph_, options); }), HasSubstr("waiting for open transactions"));
  });
  EXPECT_TRUE(Eventually([&] { return Slot("active") == "t"; }));
  waiting = {};
  open.Run("COMMIT");
  EXPECT_GT(Run().copied, 0);
  EXPECT_EQ(Slot("count(*)"), "1");
}

TEST_F(ReplicateTest, SecretsAreNotEvenInTheStream) {
  Run();
  postgres_.Run("SELECT pg_create_logical_replication_slot('peek', 'pgoutput', true)");
  postgres_.Run("ALTER TABLE users ADD otp_secret text DEFAULT 'SECRET'; UPDATE users SET name = 'Visible'");
  const std::string stream = postgres_.Text(
      "SELECT string_agg(encode(data, 'escape'), '') FROM pg_logical_slot_peek_binary_changes('peek', NULL, NULL, "
      "'proto_version', '1', 'publication_names', 'weft')");
  EXPECT_THAT(stream, AllOf(HasSubstr("Visible"), Not(HasSubstr("SECRET"))));
}

TEST_F(ReplicateTest, LargeValuesKeysAndTruncationAreFollowedAfterAFailureOfAnyCall) {
  Run();
  const Sql refill(
      "TRUNCATE notes; INSERT INTO notes (id, note, st_diff, noteable_id, project_id) SELECT n, {0}, {0}, 7, 11 FROM "
      "generate_series(1, 4) n",
      {kLargeText});
  int failures = 0;
  for (int call = 0; call == failures; ++call) {
    Run(refill.text());
    postgres_.Run(
        "UPDATE notes SET st_diff = st_diff || 'x' WHERE id = 1; UPDATE notes SET noteable_id = 8 WHERE id = 1; UPDATE "
        "notes SET id = 20 WHERE id = 2;"
        "INSERT INTO notes (id, note) VALUES (2, 'new'); UPDATE notes SET author_id = 1 WHERE id > 2; DELETE FROM "
        "notes WHERE id = 3; UPDATE notes SET project_id = 12 WHERE id = 4");
    FaultyStore store(
        lake_.store,
        {.call = call, .count = 1000, .after_effect = true, .only_with = "INSERT INTO " + lake_.Table("siphon_notes")});
    failures += ErrorOf([&] { Replicate({store, lake_.name}, graph_, options_); }) == "no error" ? 0 : 1;
    Run();
    ASSERT_THAT(Notes("id, length(note), length(st_diff), noteable_id, traversal_path"),
                ElementsAre("1\t16000\t16001\t8\t1/5/111/", "2\t3\t\\N\t0\t0/", "4\t16000\t16000\t7\t1/5/112/",
                            "20\t16000\t16000\t7\t1/5/111/"))
        << call;
  }
  EXPECT_GT(failures, 2);
}

TEST_F(ReplicateTest, ARowThatTakesADeletedKeyKeepsItsLargeValueOnAReplay) {
  Run(Sql("TRUNCATE notes; INSERT INTO notes (id, note) VALUES (1, {}), (2, 'doomed')", {kLargeText}).text());
  postgres_.Run(
      "DELETE FROM notes WHERE id = 2; UPDATE notes SET id = 2 WHERE id = 1; INSERT INTO notes (id, note) VALUES (1, "
      "'new')");
  // The lake gets every change, and the position is not saved. The first save only reserves versions.
  FaultyStore store(lake_.store,
                    {.call = 1, .count = 1000, .only_with = "INSERT INTO " + lake_.Table("weft_replication")});
  EXPECT_NE(ErrorOf([&] { Replicate({store, lake_.name}, graph_, options_); }), "no error");
  EXPECT_THAT(Notes("id, length(note)"), ElementsAre("1\t3", "2\t16000"));
  EXPECT_EQ(Run().changes, 3);
  EXPECT_THAT(Notes("id, length(note)"), ElementsAre("1\t3", "2\t16000"));
}

TEST_F(ReplicateTest, ItRunsInsideTheService) {
  const TempFolder folder;
  const RunningWeft weft({"--data", folder.path(), "--interval", "1"}, {"WEFT_REPLICATE__URL=" + postgres_.url()});
  const auto shows = [&](const char* issue) {
    return Eventually(
        [&] { return Process({Built("weft"), "--data", folder.path(), "show", issue}).Wait().status == 0; });
  };
  ASSERT_TRUE(shows("shop/api#1")) << weft.Errors();
  model_.OpenIssue(12);
  postgres_.Become(model_);
  EXPECT_TRUE(shows("shop/web#1")) << weft.Errors();
}

TEST_F(ReplicateTest, ATransferRestampsRowsAndEnrolsTheNewGroup) {
  Run();
  model_.projects[11] = "lab/api";
  postgres_.Become(model_);
  Run();
  EXPECT_THAT(Query(lake_, "SELECT traversal_path FROM work_items"), ElementsAre("1/6/111/"));
  EXPECT_THAT(Query(lake_, "SELECT root_namespace_id FROM siphon_knowledge_graph_enabled_namespaces ORDER BY 1"),
              ElementsAre("5", "6"));
  options_.groups = {"lab"};
  Run();
  EXPECT_THAT(Query(lake_, "SELECT root_namespace_id FROM siphon_knowledge_graph_enabled_namespaces"),
              ElementsAre("6"));
}

TEST_F(ReplicateTest, TheCiAndSecDatabasesCanBeApart) {
  GitLabDatabase ci, sec;
  options_.urls.insert({{"ci", ci.url()}, {"sec", sec.url()}});
  for (const int id : {1, 2}) {
    const std::string values = " VALUES (" + std::to_string(id) + ", 13, ";
    ci.Run("INSERT INTO p_ci_pipelines (id, project_id, partition_id, ref)" + values + "101, 'ci')");
    sec.Run("INSERT INTO vulnerabilities" + values + "'sec')");
    Run("INSERT INTO p_ci_pipelines (id, project_id, partition_id, ref)" + values + "100, 'stale')");
  }
  model_.projects[13] = "shop/late";
  postgres_.Become(model_);
  ci.Run("UPDATE p_ci_pipelines SET partition_id = 100 WHERE id = 1");
  Run();
  EXPECT_THAT(Query(lake_, "SELECT ref, partition_id, traversal_path FROM siphon_p_ci_pipelines ORDER BY id"),
              ElementsAre("ci\t100\t1/5/113/", "ci\t101\t1/5/113/"));
  EXPECT_THAT(Query(lake_, "SELECT title FROM siphon_vulnerabilities"), ElementsAre("sec", "sec"));
  options_.urls["ci"] = postgres_.url();
  EXPECT_THAT(ErrorOf([&] { Run(); }), HasSubstr("given twice"));
  options_.urls.erase("ci");
  EXPECT_THAT(ErrorOf([&] { Run(); }), HasSubstr("--ci"));
}

TEST_F(ReplicateTest, WhileItRunsColumnsComeAndGoAndAnIdleSlotAdvances) {
  Run("INSERT INTO notes (id, note, st_diff) VALUES (1, 'old', 'diff')");
  const std::jthread following = Follow();
  ASSERT_TRUE(Eventually([&] { return Slot("active") == "t"; }));
  postgres_.Run(
      "ALTER TABLE notes ADD internal boolean DEFAULT true, ADD unlisted text; UPDATE notes SET note = 'before the "
      "copy'");
  postgres_.Run("ALTER TABLE notes DROP st_diff CASCADE; INSERT INTO notes (id, note) VALUES (2, 'while unpublished')");
  EXPECT_TRUE(Eventually([&] {
    return Notes("note, internal, st_diff") == Lines{"before the copy\ttrue\t\\N", "while unpublished\ttrue\t\\N"};
  }));
  postgres_.Run("CREATE TABLE unpublished AS SELECT generate_series(1, 10000)");
  const std::string end = postgres_.Text("SELECT pg_current_wal_lsn()");
  EXPECT_TRUE(Eventually([&] { return Slot("confirmed_flush_lsn >= '" + end + "'") == "t"; }));
}

TEST_F(ReplicateTest, ATableThatCannotBePublishedSafelyIsSkippedAndReported) {
  Run("ALTER TABLE ci_builds REPLICA IDENTITY FULL; ALTER TABLE labels DROP CONSTRAINT labels_pkey; INSERT INTO "
      "p_ci_builds (id, partition_id) VALUES (1, 1)");
  postgres_.Run("UPDATE labels SET title = 'still writable'; DELETE FROM p_ci_builds");
  const ReplicationStatus status = ReadReplicationStatus(lake_, options_.urls);
  EXPECT_THAT(status.problems, AllOf(Contains(HasSubstr("p_ci_builds REPLICA IDENTITY DEFAULT")),
                                     Contains(HasSubstr("labels: skipped")), Contains(HasSubstr("users: lacks"))));
  EXPECT_THAT(status.absent_tables, Contains("emails"));
  EXPECT_GT(status.slots.at(0).retained_bytes, 0);
}

TEST_F(ReplicateTest, GitLabCanWidenAKeyWhileWeftIsStopped) {
  Run();
  Run("UPDATE issues SET id_convert_to_bigint = id; ALTER TABLE issues RENAME id TO swapped; ALTER TABLE issues RENAME "
      "id_convert_to_bigint TO id;"
      "ALTER TABLE issues RENAME swapped TO id_convert_to_bigint; ALTER TABLE issues DROP CONSTRAINT issues_pkey, ADD "
      "PRIMARY KEY (id); UPDATE issues SET title = 'wide'");
  EXPECT_THAT(Query(lake_, "SELECT id, title FROM work_items"), ElementsAre("1001\twide"));
}

TEST_F(ReplicateTest, AColumnCanBeSwappedWithItsWiderTwinWhileItRuns) {
  Run("ALTER TABLE notes ADD wider bigint; INSERT INTO notes (id, author_id, wider) VALUES (1, 7, 7)");
  const std::jthread following = Follow();
  ASSERT_TRUE(Eventually([&] { return Slot("active") == "t"; }));
  postgres_.Run(
      "ALTER TABLE notes RENAME author_id TO narrower; ALTER TABLE notes RENAME wider TO author_id; UPDATE notes SET "
      "author_id = 8");
  EXPECT_TRUE(Eventually([&] { return Notes("author_id") == Lines{"8"}; }));
}

TEST_F(ReplicateTest, AChosenGroupStaysEnrolledWhenItIsRenamed) {
  options_.groups = {"shop"};
  postgres_.Run("CREATE TABLE redirect_routes (LIKE routes INCLUDING ALL)");
  const std::string enrolled = "SELECT root_namespace_id FROM siphon_knowledge_graph_enabled_namespaces";
  Run();
  const Lines before = Query(lake_, enrolled);
  ASSERT_EQ(before.size(), 1U);
  Run("INSERT INTO redirect_routes (id, source_id, source_type, path) SELECT 900, id, 'Namespace', path FROM "
      "namespaces WHERE path = 'shop'; "
      "UPDATE namespaces SET path = 'store' WHERE path = 'shop'");
  EXPECT_EQ(Query(lake_, enrolled), before);
}

TEST_F(ReplicateTest, AnotherDatabaseIsRefusedBeforeItGetsAPublication) {
  Run();
  GitLabDatabase other;
  options_.urls["main"] = other.url();
  EXPECT_THAT(ErrorOf([&] { Run(); }), HasSubstr("another database"));
  EXPECT_EQ(other.Text("SELECT count(*) FROM pg_publication"), "0");
}

TEST_F(ReplicateTest, WhatIsMissingGivesItsFix) {
  const auto error_as = [&](const std::string& url) {
    return ErrorOf([&] { Replicate(lake_, graph_, {.urls = {{"main", url}}, .once = true}); });
  };
  EXPECT_THAT(error_as(PostgresServer("replica").Url("template1")),
              AllOf(HasSubstr("wal_level = logical"), Not(HasSubstr("hunter2"))));
  for (const std::string end : {"%", "/x", "@x", "?x"}) {
    EXPECT_THAT(error_as("postgres://a:hunter2" + end + "@127.0.0.1/x"),
                AllOf(HasSubstr("%-encoded"), Not(HasSubstr("hunter2"))));
  }
  postgres_.Run("CREATE ROLE reader LOGIN");
  // Each fix is SQL, and leads to the next.
  for (const std::string start : {"ALTER ROLE", "GRANT SELECT (", "CREATE PUBLICATION"}) {
    const std::string error = error_as(postgres_.url("reader"));
    ASSERT_THAT(error, HasSubstr(start));
    EXPECT_EQ(Slot("count(*)"), "0");
    postgres_.Run(error.substr(error.find(start)));
  }
  EXPECT_EQ(error_as(postgres_.url("reader")), "no error");
  ASSERT_TRUE(Eventually([&] { return Slot("active") == "f"; }));
  Slot("pg_drop_replication_slot(slot_name)");
  EXPECT_THAT(ErrorOf([&] { Run("DELETE FROM issues"); }), AllOf(HasSubstr("is gone"), HasSubstr("--resync")));
  options_.resync = true;
  Run();
  EXPECT_THAT(Query(lake_, "SELECT count() FROM work_items"), ElementsAre("0"));
}

TEST_F(ReplicateTest, AStoreChangesItsSourceOnlyWhenTold) {
  const auto exported = model_.AsExport(11);
  const ImportOptions import{.files = {exported->Unpacked()}, .path = "shop/api"};
  Import(lake_, graph_, import);
  Index(lake_, graph_, {});
  EXPECT_THAT(ErrorOf([&] { Run(); }), HasSubstr("--replace"));
  options_.replace = true;
  Run();
  Index(lake_, graph_, {});
  EXPECT_THAT(Query(graph_, "SELECT id FROM gl_work_item"), ElementsAre("1001"));
  EXPECT_THAT(ErrorOf([&] { Import(lake_, graph_, import); }), HasSubstr("--forget"));
  StopReplicating(lake_, graph_, options_, true);
  EXPECT_EQ(Slot("count(*)"), "0");
  EXPECT_EQ(postgres_.Text("SELECT count(*) FROM pg_publication"), "0");
  EXPECT_EQ(ErrorOf([&] { Import(lake_, graph_, import); }), "no error");
}

}  // namespace
}  // namespace weft
