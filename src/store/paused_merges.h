// Keeps an embedded engine from merging while this lives, since a merge can take 300 MiB. A server is left alone.
#pragma once

#include "base/error.h"
#include "base/log.h"
#include "store/store.h"

namespace weft {

class PausedMerges {
 public:
  explicit PausedMerges(Store& store) : store_(store) {
    if (!store_.shared()) store_.Execute("SYSTEM STOP MERGES");
  }
  ~PausedMerges() {
    try {
      if (!store_.shared()) store_.Execute("SYSTEM START MERGES");
    } catch (const Error& error) {
      Trace(error.what());  // The next command starts them.
    }
  }
  PausedMerges(const PausedMerges&) = delete;
  PausedMerges& operator=(const PausedMerges&) = delete;

 private:
  Store& store_;
};

}  // namespace weft
