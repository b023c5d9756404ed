// What the SystemNote pipeline records before it writes, for a later pass to go by.
#pragma once

#include "index/pass.h"
#include "ontology/extraction.h"

namespace weft {

class WriteMarks {
 public:
  explicit WriteMarks(const Pass& pass) : pass_(pass) {}

  // Each table is written apart, and a crash between two can cut the ties by which a pass finds an owner or its
  // witnesses. So those are noted first, and Interrupted gives the ones that such a crash left to derive again.
  void Begin(const NodeSets& owners);
  void End();
  [[nodiscard]] NodeSets Interrupted() const;

  // No stored row depends on a note with a higher id.
  [[nodiscard]] Id HighestNote() const;
  void RaiseHighestNote(Id note);

 private:
  const Pass& pass_;
};

}  // namespace weft
