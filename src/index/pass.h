// What the pipelines of one pass share.
#pragma once

#include "index/places.h"
#include "lake/reader.h"
#include "ontology/ontology.h"
#include "store/store.h"

namespace weft {

struct Pass {
  const Ontology& ontology;
  LakeReader& lake;
  Database graph;
  const Ids& enabled;
  const Places& places;
  bool beside_others = false;  // Other workers may be at work on the same pipeline.
};

}  // namespace weft
