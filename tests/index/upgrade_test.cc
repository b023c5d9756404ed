// A graph that one ontology built, indexed with a later one.

#include <atomic>
#include <thread>

#include "base/text.h"
#include "index/indexer.h"
#include "index/schema_version.h"
#include "support/faulty_store.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class UpgradeTest : public OnBothStores {
 protected:
  UpgradeTest() {
    world_.Set("@ann");
    world_.Set("@bob");
    world_.Set("shop/api#1", {{"author_id", "@ann"}, {"updated_by_id", "@bob"}, {"time_estimate", 60}, {"weight", 3}});
    world_.Set("shop/api!1", {{"author_id", "@ann"}});
    world_.Flush();
    Index(lake_, graph_, {});
    // Damage that only a backfill of this other pipeline would mend.
    store_.Execute({"ALTER TABLE {} UPDATE title = 'untouched' WHERE 1 SETTINGS mutations_sync = 1",
                    {graph_.Table("gl_merge_request")}});
  }

  // Adds the file, or replaces some of its text.
  void Edit(const std::string& path, const std::string& from, const std::string& to) {
    if (texts_.empty()) {
      for (const EmbeddedFile& file : EmbeddedFiles()) texts_.emplace(file.path, file.text);
      texts_["ontology/versions.yaml"] += "- 0\n";
    }
    texts_[path] = from.empty() ? to : ReplaceAll(texts_[path], from, to);
  }

  // A reader polls throughout, and must always find the issue and its project.
  void Upgrade(Store& through) {
    std::vector<EmbeddedFile> files;
    for (const auto& [path, text] : texts_) files.push_back({path, text});
    const Ontology later(files);
    const std::jthread reader([&](const std::stop_token& stop) {
      do {
        EXPECT_THAT(Query(graph_,
                          "SELECT title FROM gl_work_item JOIN gl_edge ON id = source_id "
                          "WHERE source_kind = 'WorkItem' AND relationship_kind = 'IN_PROJECT'"),
                    ElementsAre("shop/api#1"));
      } while (!stop.stop_requested());
    });
    Index({through, lake_.name}, {through, graph_.name}, {.overlap = 0, .ontology = &later});
    EXPECT_TRUE(RequireKnownSchema(graph_, later).backfilled);
    EXPECT_THAT(Query(graph_, "SELECT title FROM gl_merge_request"), ElementsAre("untouched"));
  }

  Lines UsersOfTheIssue() {
    return Query(graph_, "SELECT relationship_kind, source_id FROM gl_edge WHERE target_kind = 'WorkItem' ORDER BY 1");
  }

  TempDatabase lake_{store_}, graph_{store_};
  World world_{lake_};
  std::map<std::string, std::string> texts_;
};

TEST_P(UpgradeTest, AnAddedKindIsBackfilledAndTheOlderWeftThenRefuses) {
  Edit("ontology/edges/touched.yaml", "",
       "edge: TOUCHED\ndoc: It.\nowner: to\nrules: [{from: {User: updated_by_id}, to: {WorkItem: id}}]");
  Upgrade(store_);
  EXPECT_THAT(UsersOfTheIssue(), ElementsAre("AUTHORED\t1", "TOUCHED\t2"));
  const Lines rows = GraphRows(graph_);
  EXPECT_THAT(ErrorOf([&] { Index(lake_, graph_, {.depth = Depth::kRebuild}); }),
              HasSubstr("a newer weft has written"));
  EXPECT_EQ(GraphRows(graph_), rows);
}

TEST_P(UpgradeTest, AnAddedOrRetypedPropertyAndAnAddedTypeAreFilledInPlace) {
  Edit("ontology/nodes/work_item.yaml", "weight: {type: optional int,",
       "time_estimate: {type: int, doc: Seconds.}\n  weight: {type: text, from: \"concat(toString(weight), ' "
       "points')\",");
  Edit("ontology/nodes/route.yaml", "",
       "node: Route\ndoc: It.\ntable: gl_route\nsource: siphon_routes\n"
       "place: {namespace: namespace_id}\nproperties: {path: {type: text, doc: It.}}");
  Upgrade(store_);
  EXPECT_THAT(Query(graph_, "SELECT time_estimate, weight FROM gl_work_item"), ElementsAre("60\t3 points"));
  EXPECT_THAT(Query(graph_, "SELECT path FROM gl_route ORDER BY 1"), ElementsAre("shop", "shop/api"));
}

TEST_P(UpgradeTest, AChangedRuleReplacesItsEdgesEvenIfTheUpgradeIsCutShort) {
  Edit("ontology/edges/authored.yaml", "{User: author_id}, to: {WorkItem", "{User: updated_by_id}, to: {WorkItem");
  FaultyStore faulty(store_, {.count = INT32_MAX, .may_pass = false, .only_with = "gl_edge` ("});
  EXPECT_THAT(ErrorOf([&] { Upgrade(faulty); }), HasSubstr("an injected fault"));
  Upgrade(store_);
  EXPECT_THAT(UsersOfTheIssue(), ElementsAre("AUTHORED\t2"));
}

TEST_P(UpgradeTest, TheEdgesOfARemovedRuleGo) {
  Edit("ontology/edges/authored.yaml", "  - {from: {User: author_id}, to: {WorkItem: id}}\n", "");
  Upgrade(store_);
  EXPECT_THAT(UsersOfTheIssue(), ElementsAre());
}

RUN_ON_BOTH_STORES(UpgradeTest);

}  // namespace
}  // namespace weft
