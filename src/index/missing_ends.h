// Remembers which nodes a pipeline's rows named in vain.
//
// A busy project, user or runner changes all the time, and is named by millions of rows. Their edges need deriving
// again only when it comes or goes, and this list is how a pass tells an arrival from an update.
#pragma once

#include "index/pass.h"
#include "ontology/extraction.h"

namespace weft {

class MissingEnds {
 public:
  MissingEnds(const Pass& pass, const Pipeline& pipeline) : pass_(pass), pipeline_(pipeline) {}

  // Call it before writing the edges that leave these ends out.
  void Record(const Selection& selection, const NamedEnds& ends) const;
  // Those of the `changed` nodes that do not exist, or that rows under `roots` are waiting for.
  Ids CameOrWent(const NodeType& type, const Ids& changed, const Ids& roots);
  // Call it once all that named the arrivals are derived, with what that derivation still found missing.
  void ForgetArrivals(const Ids& roots, const NodeSets& still_missing);

 private:
  [[nodiscard]] Sql Scope(const NodeType& type, const Ids& ids, const Ids& roots) const;

  const Pass& pass_;
  const Pipeline& pipeline_;
  NodeSets arrivals_;
};

}  // namespace weft
