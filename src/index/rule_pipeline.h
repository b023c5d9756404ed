// Runs a pipeline that the ontology declares in full. Its rows never leave the engine.
#pragma once

#include "index/graph_writer.h"
#include "index/missing_ends.h"
#include "index/pipeline_run.h"

namespace weft {

class RulePipeline : public PipelineRun {
 public:
  RulePipeline(const Pass& pass, const Pipeline& pipeline, GraphWriter& writer)
      : pass_(pass), pipeline_(pipeline), writer_(writer), missing_(pass, pipeline) {}

  [[nodiscard]] const NodeType& weight() const override {
    return pipeline_.node != nullptr ? *pipeline_.node : pipeline_.edges.front()->owner();
  }
  [[nodiscard]] std::set<OwnerLink> Links() const override { return LinksOf(pipeline_); }
  void Rebuild(const Range& range) override;
  void Update(Changes& changes, NodeSets owners, const Ids& roots) override;

 private:
  void WriteNodes(const Sql& paths, const NodeSets* owners, const Selection& selection);
  // Returns the ends that the owners name and that do not exist.
  NodeSets WriteEdges(const Sql& paths, const NodeSets* owners, const Selection& selection);
  [[nodiscard]] Ids NeverNodes(const Changes& changes) const;
  [[nodiscard]] Selection Select(const Ids& roots, NodeSets owners) const;
  [[nodiscard]] Ids Referrers(const EdgeRule& rule, const Ids& ends) const;
  [[nodiscard]] Ids ThroughJoins(const EdgeRule& rule, const Changes& changes) const;

  const Pass& pass_;
  const Pipeline& pipeline_;
  GraphWriter& writer_;
  MissingEnds missing_;
};

}  // namespace weft
