// The SystemNote pipeline: Commits, and the edges that notes can give, from all of their supports.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "index/graph_writer.h"
#include "index/indexer.h"
#include "index/notes/stored_rows.h"
#include "index/notes/write_marks.h"
#include "index/pipeline_run.h"

namespace weft {

class Derivation;
class Directory;
class Lease;

// Each step also writes the Commits and relations that its owners share with others, in any enabled root.
class NotePipeline : public PipelineRun {
 public:
  NotePipeline(const Pass& pass, const Pipeline& pipeline, GraphWriter& writer, const NoteOptions& options,
               const Paging& paging, NoteDrift& drift);
  ~NotePipeline() override;

  [[nodiscard]] const NodeType& weight() const override { return pass_.ontology.Node("Note"); }
  [[nodiscard]] std::set<OwnerLink> Links() const override;
  [[nodiscard]] bool FitsInOne(const LakeReader& lake, const Paging& paging) const override;
  void Rebuild(const Range& range) override;
  void Update(Changes& changes, NodeSets owners, const Ids& roots) override;

 private:
  struct Reading;

  // The witnesses to derive next.
  struct Stale {
    NodeSets by_commit;    // Their edges may name the wrong Commit, since its family gained or lost one.
    NodeSets by_relation;  // They lost a relation, whose row was the only sign that they have such a note.
  };

  [[nodiscard]] std::size_t MostBytes(bool beyond_batch) const;
  [[nodiscard]] NodeSets OwnersAt(const Range& range) const;
  [[nodiscard]] std::vector<NodeSets> InBatches(const NodeSets& owners) const;
  [[nodiscard]] std::unique_ptr<Lease> TakeSharedRows();
  void DeriveInBatches(NodeSets owners);
  Stale Derive(const NodeSets& owners);
  std::vector<StoredRows::Tie> HearWitnesses(Reading& reading, const StoredRows::Found& commits, NodeSets& involved);
  void Finish(Derivation& derived);
  void Write(Derivation& derived, const NodeSets* owners, StoredKeys* edges, StoredKeys* commits);

  const Pass& pass_;
  const Pipeline& pipeline_;
  GraphWriter& writer_;
  const NoteOptions& options_;
  Paging paging_;
  NoteDrift& drift_;
  std::unique_ptr<Directory> directory_;
  std::unique_ptr<StoredRows> stored_;
  WriteMarks marks_{pass_};
  std::unique_ptr<Reading> read_ahead_;
  bool following_ = false;  // A rebuild must not trust the stored rows.
};

std::set<std::string> NoteSources(const Pipeline& pipeline);

// Differs between any two sets of options and templates that derive different rows.
std::string NoteDefinition(const NoteOptions& options);

}  // namespace weft
