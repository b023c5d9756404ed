// Seeding, corrections, and what they resolve to.

#include "persons/seed.h"

#include "base/text.h"
#include "index/indexer.h"
#include "persons/mapping_file.h"
#include "persons/sync.h"
#include "support/persons.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SeedTest : public OnBothStores {
 protected:
  SeedTest() {
    world_.Set("@ann", {{"email", " Ann@Example.com "}, {"name", "Ann"}});
    world_.Set("@bo", {{"email", "bo@example.com"}});
  }

  Lines View(const std::string& columns, const std::string& view, const std::string& more = "") {
    const std::string period = "(since = '2024-01-01', until = '2024-12-31'" + more + ")";
    return Query(site_.graph, Sql("SELECT {} FROM {}{} AS v JOIN gl_person p ON v.person_id = p.person_id ORDER BY ALL",
                                  {columns, site_.snapshots.Table(view), period})
                                  .text());
  }

  void Import(const std::string& text) {
    WriteFile(site_.folder / "map", text);
    Corrector corrector = site_.Correct();
    Naming naming(site_.identity, corrector);
    const MappedBindings mapped = ReadMapping(site_.folder / "map", naming);
    corrector.Bind(mapped.bindings, mapped.new_persons);
  }

  PersonsSite site_{GetParam()};
  World& world_ = site_.world;
};
RUN_ON_BOTH_STORES(SeedTest);

TEST_P(SeedTest, UsersGetTheirConfirmedAndPrivateAddressesAndARerunAddsNothing) {
  world_.Put("siphon_emails",
             {{"id", 1}, {"user_id", "@ann"}, {"email", "ÄNN@home.example"}, {"confirmed_at", "2024-01-01 00:00:00"}});
  world_.Put("siphon_emails", {{"id", 2}, {"user_id", "@ann"}, {"email", "claimed@example.com"}});
  world_.Set("@ci", {{"user_type", 6}, {"email", "ci@example.com"}});
  world_.Set("@quiet");
  const std::string noreply = site_.User("@bo").id + "-bo@users.noreply.gitlab.example.com";
  for (const std::string& address : Lines{noreply, "claimed@example.com", "änn@home.example"}) site_.AddCommit(address);
  EXPECT_GT(site_.Refresh()["observations_inserted"], 0);
  EXPECT_THAT(site_.Persons(),
              ElementsAre("@ann ann@example.com änn@home.example", "@bo " + noreply + " bo@example.com", "@quiet",
                          "excluded @ci ci@example.com"));
  EXPECT_EQ(site_.Refresh()["observations_inserted"], 0);
}

TEST_P(SeedTest, ASharedAddressJoinsNobodyUnlessTheOtherIsABot) {
  world_.Set("@cy", {{"email", "bo@example.com"}});
  world_.Set("@ci", {{"user_type", 6}, {"email", "ann@example.com"}});
  site_.Refresh();
  EXPECT_THAT(site_.Persons(), ElementsAre("@ann ann@example.com", "@bo", "@cy", "excluded @ci"));
}

TEST_P(SeedTest, AFormerAddressAndAClosedAccountStillClaim) {
  site_.Refresh();
  const Uuid ann = site_.PersonOf("@ann");
  world_.Set("@ann", {{"email", "new@example.com"}});
  world_.Delete("@bo");
  site_.Refresh();
  EXPECT_THAT(site_.Persons(), ElementsAre("@ann ann@example.com new@example.com", "bo@example.com"));
  EXPECT_EQ(site_.PersonOf("@ann"), ann);
}

TEST_P(SeedTest, CorrectionsShowAtOnceAndSurviveSeeds) {
  world_.Set("@old", {{"email", "old@example.com"}});
  for (const char* address : {"home@example.com", "robot@example.com", "guest@example.com"}) site_.AddCommit(address);
  site_.Refresh();
  Corrector corrector = site_.Correct();
  const AccountBinding home{PersonsSite::Address("home@example.com"), site_.PersonOf("@ann")};
  EXPECT_EQ(corrector.Bind({home})["applied"], 1);
  EXPECT_EQ(corrector.Bind({home})["items"][0]["outcome"], "already_decided");
  corrector.Merge(site_.PersonOf("@old"), site_.PersonOf("@ann"));
  corrector.Exclude({PersonsSite::Address("robot@example.com"), site_.User("@bo")});
  corrector.Detach(PersonsSite::Address("guest@example.com"));
  const Lines expected = {"@ann @old ann@example.com home@example.com old@example.com",
                          "excluded @bo bo@example.com robot@example.com", "guest@example.com"};
  EXPECT_EQ(site_.Persons(), expected);
  world_.Set("@old", {{"name", "Renamed"}});
  site_.Refresh();
  EXPECT_EQ(site_.Persons(), expected);
  EXPECT_EQ(site_.Refresh()["observations_inserted"], 0);
  EXPECT_EQ(site_.Journal("identity-correction")[0]["request"]["verb"], "operator-detach");
}

TEST_P(SeedTest, ACorrectionOutranksABindingFromTheFutureAndNoneIsLostToTheUniqueKey) {
  site_.Refresh();
  site_.log->Execute("UPDATE persons SET created_at = '2200-01-01 00:00:00.000000' WHERE value_type = 'id'");
  world_.Set("@cy");
  site_.Refresh();
  site_.log->Execute("UPDATE persons SET created_at = '2200-01-01 00:00:00.000000' WHERE value_type = 'id'");
  const Uuid ann = site_.PersonOf("@ann");
  for (const char* user : {"@bo", "@cy"}) site_.Correct().Bind({{site_.User(user), ann}});
  EXPECT_THAT(site_.Persons(), ElementsAre("@ann @bo @cy ann@example.com bo@example.com"));
}

TEST_P(SeedTest, AnotherTenantsRowsAreRefusedAloneAndNeverResolve) {
  site_.Append(10, "email", "'ann@example.com'", 2);
  EXPECT_THAT(ErrorOf([&] { site_.Refresh(); }), HasSubstr("--force"));
  Seed(site_.identity, true);
  EXPECT_NE(site_.PersonOf("@ann"), NumberedUuid(10));
}

TEST_P(SeedTest, AnAddressInTheLogLinksItsUser) {
  site_.Append(10, "email", "'ANN@example.com'");
  EXPECT_EQ(site_.Refresh()["accounts_linked_by_email"], 1);
  EXPECT_EQ(site_.PersonOf("@ann"), NumberedUuid(10));
}

TEST_P(SeedTest, TheViewsCountTwoAddressesAsOnePersonAndLeaveTheUnresolvedOut) {
  world_.Set("@ci", {{"user_type", 6}, {"email", "ci@example.com"}});
  world_.Set("@old");
  for (const char* address : {"ann@example.com", "home@example.com", "who@example.com", "ci@example.com"})
    site_.AddCommit(address);
  site_.AddCommit("ANN@example.com", "2024-05-01 10:00:00");
  site_.AddCommit("ann@example.com", "2023-05-01 10:00:00");
  int id = 0;
  for (const char* user : {"@ann", "@old", "@bo"}) {
    world_.Put(
        "siphon_members",
        {{"id", ++id}, {"user_id", user}, {"source_type", "Namespace"}, {"source_id", "shop/"}, {"access_level", 30}});
  }
  site_.Refresh();
  const Uuid ann = site_.PersonOf("@ann");
  site_.Correct().Bind({{PersonsSite::Address("home@example.com"), ann}, {site_.User("@old"), ann}});
  EXPECT_THAT(View("name, kind, total, active_days", "person_totals"), ElementsAre("Ann\tcommit\t3\t2"));
  EXPECT_THAT(View("period, total", "person_series", ", step = 'month'"),
              ElementsAre("2024-03-01\t2", "2024-05-01\t1"));
  EXPECT_THAT(View("project, total", "person_breakdown"), ElementsAre("shop/api\t3"));
  EXPECT_THAT(View("per_day, days", "person_histogram"), ElementsAre("1\t1", "2\t1"));
  EXPECT_THAT(View("name, rank", "person_ranking"), ElementsAre("Ann\t1"));
  EXPECT_THAT(View("name, total, peers, median", "person_peers", ", kind = 'commit', cohort = 'group:shop'"),
              ElementsAre("Ann\t3\t2\t1.5", "bo\t0\t2\t1.5"));
  EXPECT_THAT(Query(site_.snapshots, "SELECT * FROM identity_resolution_coverage"),
              ElementsAre("gitlab-commit-email\t5\t1\t1\t80\t1"));
  site_.log->Execute(
      {"INSERT INTO persons (value_type, insight_source_type, insight_source_id, insight_tenant_id, value_full_text, "
       "person_id, author_person_id) "
       "VALUES ('department', 'hr', {0}, {0}, 'Sales', {1}, {1})",
       {LogConnection::Literal(site_.tenant), LogConnection::Literal(ann)}});
  Sync(site_.identity, {});
  EXPECT_THAT(View("name, peers", "person_peers", ", kind = 'commit', cohort = 'department:Sales'"),
              ElementsAre("Ann\t1"));
}

TEST_P(SeedTest, AMailmapOrASpreadsheetBindsAllOrNothing) {
  site_.Refresh();
  EXPECT_THAT(ErrorOf([&] { Import("a@example.com,@ann\nb@example.com,@nobody\n"); }), HasSubstr("line 2"));
  Import(
      "# team\nAnn <ann@example.com> Ann Old <A@example.com>\nOnly A Name <n@example.com>\n<x@example.com> "
      "<y@example.com>\n");
  Import(
      "\xEF\xBB\xBF"
      "Address;User\r\n\"b@example.com\";bo\r\n\r\n@ann, c@example.com\r\n");
  EXPECT_THAT(site_.Persons(), ElementsAre("@ann a@example.com ann@example.com c@example.com",
                                           "@bo b@example.com bo@example.com", "x@example.com y@example.com"));
}

TEST_P(SeedTest, AMailmapsLinesCanComeInAnyOrder) {
  site_.Refresh();
  Import("<p@example.com> <o@example.com>\n@ann <p@example.com>\n");
  EXPECT_THAT(site_.Persons(), ElementsAre("@ann ann@example.com o@example.com p@example.com", "@bo bo@example.com"));
}

TEST_P(SeedTest, AnotherTenantsPublishLeavesTheGraphsPersons) {
  site_.Refresh();
  const Lines before = site_.Persons();
  site_.Append(10, "email", "'cy@example.com'", 2);
  PublishAfter(site_.identity, "correction", NumberedUuid(2));
  EXPECT_EQ(site_.Persons(), before);
}

TEST_P(SeedTest, AUsersCommitsFollowACorrectionOfTheUser) {
  site_.AddCommit("ci@example.com");
  site_.Refresh();
  world_.Set("@ci", {{"email", "ci@example.com"}});
  site_.Refresh();
  site_.Correct().Exclude({site_.User("@ci")});
  EXPECT_THAT(site_.Persons(), testing::Contains("excluded @ci ci@example.com"));
}

TEST_P(SeedTest, ErasingReachesAFormerHolderAndSparesALookAlike) {
  site_.Refresh();
  Corrector corrector = site_.Correct();
  corrector.Bind({{site_.User("@ann"), site_.PersonOf("@bo")},
                  {PersonsSite::Address("ren\u00e9@example.com"), site_.PersonOf("@bo")}});
  site_.Refresh();
  corrector.Detach(site_.User("@ann"));
  const Uuid ann = site_.PersonOf("@ann");
  corrector.Bind({{PersonsSite::Address("rene@example.com"), ann}});
  world_.Delete("@ann");
  site_.Refresh();
  corrector.Erase(ann);
  EXPECT_EQ(site_.log->SelectText("SELECT COUNT(*) FROM persons WHERE value_effective LIKE '%ann%'"), "0");
  EXPECT_THAT(site_.Persons(), ElementsAre("@bo bo@example.com ren\u00e9@example.com"));
}

TEST_P(SeedTest, ErasingLeavesNothingOfThePersonInLogJournalOrCopies) {
  site_.Refresh();
  const Uuid ann = site_.PersonOf("@ann");
  site_.Correct().Bind({{PersonsSite::Address("ann@home.example"), ann}});
  world_.Delete("@ann");
  site_.Refresh();
  site_.Correct().Erase(ann);
  site_.Refresh();
  EXPECT_THAT(site_.Persons(), ElementsAre("@bo bo@example.com"));
  EXPECT_EQ(site_.log->SelectText("SELECT COUNT(*) FROM persons WHERE value_effective LIKE '%ann%'"), "0");
  EXPECT_EQ(site_.log->SelectText("SELECT COUNT(*) FROM operations WHERE request_json LIKE '%ann%'"), "0");
  for (const std::string table : {kInputs, kSnapshot}) {
    EXPECT_THAT(Query(site_.snapshots, "SELECT count() FROM " + table + " WHERE toString(tuple(*)) ILIKE '%ann%'"),
                ElementsAre("0"));
  }
}

}  // namespace
}  // namespace weft
