#include "ontology/ontology.h"

#include <algorithm>

#include "index/schema_version.h"
#include "ontology/commit_id.h"
#include "ontology/manual.h"
#include "support/stores.h"

namespace weft {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string ErrorFromAdding(std::string_view path, std::string_view text) {
  std::vector<EmbeddedFile> files(EmbeddedFiles().begin(), EmbeddedFiles().end());
  files.push_back({path, text});
  return ErrorOf([&] { const Ontology ontology(files); });
}

TEST(Ontology, AMistakeInANodeNamesItsFileLineAndCause) {
  const auto error = [](const std::string& rest) {
    return ErrorFromAdding("ontology/nodes/tag.yaml",
                           "node: Tag\ntable: gl_tag\nsource: siphon_labels\n" + rest + "\ndoc: A tag.");
  };
  EXPECT_EQ(error("properties:\n  title: {type: text, doc: Its text.}"), "no error");
  EXPECT_THAT(error("properties:\n  colour: {type: text}"),
              AllOf(HasSubstr("tag.yaml, line 5"), HasSubstr("nearest is \"color\"")));
  EXPECT_THAT(error("properties:\n  title: {type: words}"), HasSubstr("no property type is named words"));
  EXPECT_THAT(error("properties:\n  title: {type: enum}"), HasSubstr("lists no names for title"));
  EXPECT_THAT(error("properties:\n  title: {type: text}"), AllOf(HasSubstr("line 5"), HasSubstr("\"doc\" needs")));
  EXPECT_THAT(error("card: {title: title}"), AllOf(HasSubstr("line 4"), HasSubstr("gl_tag has no column")));
  EXPECT_THAT(error("sides: {p: {source: siphon_projects, match: {name: title}}}"), HasSubstr("a side is matched as"));
  EXPECT_THAT(error("propertys: {}"), AllOf(HasSubstr("line 4"), HasSubstr("\"properties\"")));
}

TEST(Ontology, OnlyOnePipelineCanWriteATypeOfEdge) {
  const auto error = [](const std::string& rule) {
    return ErrorFromAdding("ontology/edges/more.yaml", "edge: AUTHORED\nowner: to\nrules:\n  - " + rule);
  };
  EXPECT_THAT(error("{source: siphon_approvals, from: {User: user_id}, to: {MergeRequest: merge_request_id}}"),
              HasSubstr("the pipeline MergeRequest already writes these edges"));
  EXPECT_THAT(error("{from: {Commit: title}, to: {WorkItem: id}}"), HasSubstr("only the pipeline SystemNote"));
  EXPECT_THAT(error("{from: {Robot: author_id}, to: {WorkItem: id}}"), HasSubstr("no node type is named Robot"));
}

TEST(Ontology, ARuleWhoseChangesCouldNotBeTracedIsRefused) {
  const auto error = [](const std::string& rule) {
    return ErrorFromAdding("ontology/edges/more.yaml", "edge: MORE\ndoc: More.\nowner: from\nrules:\n  - " + rule);
  };
  const std::string joined =
      "{source: siphon_label_links, from: {WorkItem: target_id}, to: {Project: label.project_id}, "
      "joins: {label: {source: siphon_labels, match: ";
  EXPECT_EQ(error(joined + "{id: label_id}}}}"), "no error");
  EXPECT_THAT(error(joined + "{title: target_type}}}}"), AllOf(HasSubstr("line 5"), HasSubstr("must match on id")));
  EXPECT_THAT(error("{from: {WorkItem: milestone_id}, to: {WorkItem: id}}"), HasSubstr("the owner's end must be"));
}

TEST(Ontology, AChangeToWhatIsStoredHasItsOwnVersion) {
  const Id fingerprint = FingerprintOf(Ontology::Builtin());
  EXPECT_EQ(Ontology::Builtin().listed_fingerprint(), fingerprint)
      << "append to ontology/versions.yaml:\n- " << fingerprint;
}

TEST(Ontology, TheSchemaPageIsCurrent) {
  EXPECT_TRUE(ReadFile(InCheckout("docs/schema.md")) == SchemaMarkdown(Ontology::Builtin()))
      << "run: build/weft schema --markdown > docs/schema.md";
}

TEST(CommitId, TheEngineComputesTheSameIds) {
  for (const Id project : {Id{1}, Id{17'756'799}, INT64_MAX}) {
    for (const char* sha : {"0000000", "ffffffffff", "0badC0DE12", "9abcdef"}) {
      const Id id = CommitId(project, ShaPrefix(sha));
      EXPECT_EQ(EmbeddedStore().SelectInt({"SELECT {}", {CommitIdSql(project, Sql::Value(sha))}}), id);
      EXPECT_TRUE(id > 0 && id < kFirstTwinId);
    }
  }
}

// Stores hold these, so a change here is a change of format.
TEST(CommitId, IdsAreStable) {
  EXPECT_EQ(CommitId(1, ShaPrefix("0badc0de")), 1322168731028880606);
  EXPECT_EQ(TwinId(1, "0badc0de12"), 8310668152481253594);
  EXPECT_EQ(StableId("weft"), 2502323841911883792);
}

}  // namespace
}  // namespace weft
