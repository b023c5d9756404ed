#include <random>

#include "support/asking.h"

namespace weft {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class AnswersTest : public AskingTest {
 protected:
  void Mention(const std::string& on, const std::string& what, const std::string& day = "02") {
    world_.Note({{"on", on}, {"body", "mentioned in " + what}, {"by", "@ann"}, {"at", "2024-01-" + day + " 00:00:00"}});
  }
  // shop/api#1 <- shop/web!1 -> a commit <- a pipeline. Ann also wrote shop/api#2, which nothing links.
  void Shop() {
    Add({"@ann", "shop/api#1", "shop/web!1", "shop/api!1", "shop&1"});
    const auto issue = [&](const char* name, const char* title, bool confidential) {
      world_.Set(name, {{"title", title},
                        {"author_id", "@ann"},
                        {"confidential", confidential},
                        {"created_at", "2024-01-01 00:00:00"}});
    };
    issue("shop/api#1", "Größe of the 100% cart", false);
    issue("shop/api#2", "Cart", true);
    Mention("shop/api#1", "merge request web!1", "03");
    Mention("shop/api#1", "merge request !1", "02");
    world_.Note({{"on", "shop/web!1"}, {"body", "added 1 commit\n\n<ul><li>abcdef12 - Fix</li></ul>"}});
    Put("siphon_p_ci_pipelines",
        {{"id", 77}, {"iid", 5}, {"project_id", "shop/web"}, {"sha", "abcdef12" + std::string(32, '0')}});
    world_.Note({{"on", "shop/api#2"}, {"body", "The key is 1234"}, {"system", false}, {"id", 9}});
    Refresh();
  }
  Lines Path(const std::string& from, const std::string& to, Json more = Json::object()) {
    more.update({{"from", from}, {"to", to}});
    return Fields(Ask("path", more)["steps"], {"kind", "direction", "to/type"});
  }
};

TEST_P(AnswersTest, ShowFiltersPagesAndLinksBack) {
  Shop();
  const Json shown = Ask("show", {{"ref", "https://git.example/shop/api/-/issues/1#note_4"}});
  EXPECT_EQ(shown["node"]["url"], "https://git.example/shop/api/-/issues/1");
  EXPECT_THAT(Fields(shown["timeline"], {"at", "what"}),
              ElementsAre("2024-01-01T00:00:00Z Created", "2024-01-01T00:00:00Z Author",
                          "2024-01-02T00:00:00Z Mentioned in", "2024-01-03T00:00:00Z Mentioned in"));
  EXPECT_THAT(Fields(Ask("show", {{"ref", "api#1"}, {"kinds", {"mentions"}}, {"limit", 1}, {"offset", 1}})["groups"],
                     {"total", "links/0/node/reference"}),
              ElementsAre("2 shop/web!1"));
  EXPECT_THAT(Fields(Ask("show", {{"ref", "api#1"}, {"depth", 3}})["further"], {"depth", "kind", "to/type"}),
              ElementsAre("2 ADDS_COMMIT Commit", "3 AT_COMMIT Pipeline"));
  for (const char* ref : {"web:pipeline:5", "web!1", "web@abcdef12", "shop&1", "@ann", "shop/api", "shop"}) {
    const Json node = Ask("show", {{"ref", ref}})["node"];
    EXPECT_EQ(Ask("show", {{"ref", node["url"]}})["node"], node) << ref;
  }
  EXPECT_EQ(Ask("show", {{"ref", "Note=9"}})["node"]["confidential"], true);
  EXPECT_THAT(Refusal("show", {{"ref", "api!2"}}), HasSubstr("near it: shop/api!1, shop/api#2"));
  EXPECT_THAT(Refusal("show", {{"ref", "@anne"}}), HasSubstr("near it: @ann"));
  EXPECT_THAT(Refusal("show", {{"ref", "api#1"}, {"kinds", {"mention"}}}), HasSubstr("nearest, MENTIONS"));
  EXPECT_THAT(Refusal("show", {{"ref", "api#1"}, {"limit", -1}}), HasSubstr("limit is not valid"));

  const auto search = [&](const Json& arguments) {
    return Fields(Ask("search", arguments)["nodes"], {"reference", "confidential"});
  };
  EXPECT_THAT(search({{"text", "CART"}}), ElementsAre("shop/api#2 true", "shop/api#1 false"));
  EXPECT_THAT(search({{"text", "100% grÖße"}}), ElementsAre("shop/api#1 false"));
  EXPECT_THAT(search({{"text", "cart"}, {"in", "shop/web"}}), IsEmpty());
  EXPECT_THAT(search({{"text", "') OR 1 --"}}), IsEmpty());
}

TEST_P(AnswersTest, APathTakesNoShortCutUnlessAskedAndNoEdgeThatHasGone) {
  Shop();
  EXPECT_THAT(Path("api#1", "web:pipeline:5"),
              ElementsAre("MENTIONS in MergeRequest", "ADDS_COMMIT out Commit", "AT_COMMIT in Pipeline"));
  EXPECT_EQ(Ask("path", {{"from", "api#1"}, {"to", "web:pipeline:5"}, {"max_steps", 2}})["found"], false);
  EXPECT_EQ(Ask("path", {{"from", "api#1"}, {"to", "api#2"}})["found"], false);
  EXPECT_THAT(Path("api#1", "api#2", {{"through", {"user"}}}),
              ElementsAre("AUTHORED in User", "AUTHORED out WorkItem"));
  EXPECT_THAT(Path("@ann", "web!1"), ElementsAre("AUTHORED out WorkItem", "MENTIONS in MergeRequest"));
  EXPECT_EQ(Ask("path", {{"from", "api#1"}, {"to", "api#1"}})["found"], true);
  world_.Delete("shop/web!1");
  Refresh();
  EXPECT_THAT(Path("api#1", "web:pipeline:5"), IsEmpty());
}

TEST_P(AnswersTest, APathIsAsShortAsAnyInARandomGraph) {
  constexpr int kItems = 24, kFar = 99;
  const auto name = [](int i) { return "shop/p" + std::to_string(i % 3) + "#" + std::to_string(i + 1); };
  std::vector distance(kItems, std::vector(kItems, kFar));
  std::minstd_rand random(7);
  for (int i = 0; i < kItems; ++i) world_.Set(name(i));
  for (int i = 0; i < kItems; ++i) {
    const int a = static_cast<int>(random() % kItems), b = static_cast<int>(random() % kItems);
    Mention(name(a), "issue " + name(b));
    distance[a][b] = distance[b][a] = 1;
  }
  for (int via = 0; via < kItems; ++via) {
    for (auto& row : distance) {
      for (int b = 0; b < kItems; ++b) row[b] = std::min(row[b], row[via] + distance[via][b]);
    }
  }
  Refresh();
  std::set<int> lengths;
  for (int b = 1; b < kItems; ++b) {
    const int a = b / 3;
    const Json path = Ask("path", {{"from", name(a)}, {"to", name(b)}, {"max_steps", kItems}});
    EXPECT_EQ(path["found"] == true ? path["steps"].size() : kFar, distance[a][b]) << a << " " << b;
    Json at = name(a);
    for (const Json& step : path["steps"])
      EXPECT_EQ(std::exchange(at, step["to"]["reference"]), step["from"]["reference"]);
    lengths.insert(distance[a][b]);
  }
  EXPECT_GE(lengths.size(), 5);
}

TEST_P(AnswersTest, TheEdgeDirectoryChangesNoAnswerWhilePartsComeAndMerge) {
  Shop();
  EdgeDirectory directory(graph_, 0);
  const auto mentioned = [&] {
    NodeReader nodes(graph_, &directory);
    Lines references;
    for (const LinkGroup& group : LinksOf(nodes, LocateNode(nodes, "web!1"), {.kinds = {"MENTIONS"}})) {
      for (const Link& link : group.links) references.push_back(link.node.reference);
    }
    return references;
  };
  store_.Execute({"SYSTEM STOP MERGES {}", {graph_.Table("gl_edge")}});
  directory.CatchUp();
  EXPECT_TRUE(directory.Find(store_, {}).has_all_parts);
  EXPECT_THAT(mentioned(), ElementsAre("shop/api#1"));
  world_.Set("shop/new#1");
  Mention("shop/new#1", "merge request web!1", "09");
  world_.Delete("shop/api#1");
  Refresh();
  EXPECT_THAT(mentioned(), ElementsAre("shop/new#1"));
  store_.Execute({"SYSTEM START MERGES {}", {graph_.Table("gl_edge")}});
  store_.Execute({"OPTIMIZE TABLE {} FINAL", {graph_.Table("gl_edge")}});
  EXPECT_THAT(mentioned(), ElementsAre("shop/new#1"));
  directory.CatchUp();
  EXPECT_EQ(directory.Find(store_, {}).parts.size(), 1);
  EXPECT_THAT(mentioned(), ElementsAre("shop/new#1"));
}

TEST_P(AnswersTest, WhyQuotesOnlyTheNotesAndRowsOfThatEdge) {
  Shop();
  world_.Move("shop/web", "shop/site", true);
  Put("siphon_resource_state_events", {{"id", 5},
                                       {"issue_id", "shop/api#1"},
                                       {"source_merge_request_id", "shop/web!1"},
                                       {"state", 2},
                                       {"user_id", "@ann"},
                                       {"created_at", "2024-01-04 00:00:00"}});
  Refresh();
  const Json edges = Ask("why", {{"from", "api#1"}, {"to", "site!1"}})["edges"];
  EXPECT_THAT(Fields(edges, {"kind", "total", "evidence/0/table", "evidence/0/author", "evidence/0/at"}),
              ElementsAre("MENTIONS 1 siphon_notes @ann 2024-01-03T00:00:00Z",
                          "CLOSES 1 siphon_resource_state_events @ann 2024-01-04T00:00:00Z"));
  EXPECT_EQ(edges[0]["evidence"][0]["text"], "mentioned in merge request web!1");
  EXPECT_THAT(Ask("why", {{"from", "api#1"}, {"to", "api#2"}})["edges"], IsEmpty());
}

TEST_P(AnswersTest, FindFiltersCountsAndGroupsByWhatTheOntologyHas) {
  Shop();
  const auto find = [&](const char* arguments) { return Ask("find", Json::parse(arguments)); };
  EXPECT_THAT(Fields(find(R"({"type": "WorkItem", "in": "shop/api", "select": ["iid"], "order_by": "iid",
      "where": [{"property": "created_at", "op": ">=", "value": "2024-01-01"}, {"property": "state", "op": "in", "value": ["opened"]}]})")
                         ["rows"],
                     {"reference", "iid", "confidential"}),
              ElementsAre("shop/api#1 1 false", "shop/api#2 2 true"));
  EXPECT_EQ(
      find(
          R"({"type": "work_item", "count": true, "links": [{"kind": "MENTIONS", "direction": "in", "exists": false}]})")
          ["total"],
      2);
  EXPECT_THAT(
      Fields(
          find(
              R"({"type": "WorkItem", "group_by": ["confidential", "created_at"], "links": [{"kind": "AUTHORED", "ref": "@ann"}]})")
              ["rows"],
          {"confidential", "created_at_month", "count"}),
      ElementsAre("false 2024-01 1", "true 2024-01 1"));
  EXPECT_THAT(
      Fields(find(R"({"type": "WorkItem", "group_by_link": {"kind": "AUTHORED"}})")["rows"], {"reference", "count"}),
      ElementsAre("@ann 2"));
  EXPECT_THAT(Fields(find(R"({"type": "Note", "group_by": ["note"]})")["rows"], {"note", "confidential"}),
              ElementsAre("The key is 1234 true"));
  const std::map<std::string, std::string> refused = {
      {R"({"type": "Issue; DROP"})", "no node type"},
      {R"j({"type": "WorkItem", "order_by": "file('x')"})j", "has no property"},
      {R"({"type": "WorkItem", "where": [{"property": "iid", "op": "= 1 OR", "value": 1}]})", "op is not valid"},
      {R"({"type": "WorkItem", "where": [{"property": "iid", "value": "1 OR 1"}]})", "a whole number"},
      {R"({"type": "WorkItem", "where": [{"property": "state", "value": "open"}]})", "one of opened"},
      {R"({"type": "WorkItem", "links": [{"kind": "APPROVED"}]})", "User to MergeRequest"},
      {R"({"type": "WorkItem", "sql": "SELECT 1"})", "unknown argument"}};
  for (const auto& [arguments, words] : refused) EXPECT_THAT(Refusal("find", Json::parse(arguments)), HasSubstr(words));
}

TEST_P(AnswersTest, AQuestionIsLimitedInRowsTimeAndMemory) {
  Shop();
  const Json found = Ask("find", {{"type", "WorkItem"}, {"limit", 0}}, {.rows = 2});
  EXPECT_EQ(found["rows"].size(), 2);
  EXPECT_EQ(found["more"], true);
  const TempFolder own;
  WriteFile(own / "slow.sql", "SELECT sum(cityHash64(number)) AS n FROM numbers(1000000000000)");
  WriteFile(own / "large.sql", "SELECT uniqExact(toString(number)) AS n FROM numbers(100000000)");
  const auto run = [&](const char* name, const Limits& limits) {
    return ErrorOf([&] { Answers(lake_, graph_, {"", own.path(), limits}).Ask("report", {{"name", name}}); });
  };
  EXPECT_THAT(run("slow", {.time = kSecond / 4}), AllOf(HasSubstr("over 0.25 s"), HasSubstr("answers.seconds")));
  EXPECT_THAT(run("large", {.memory_mib = 20}), HasSubstr("over 20 MiB"));
  EXPECT_THAT(Refusal("report", {{"name", own / "slow.sql"}}), HasSubstr("no report is named"));
}

RUN_ON_BOTH_STORES(AnswersTest);

}  // namespace
}  // namespace weft
