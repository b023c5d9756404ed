// A fixture with a lake of one mention between two top-level groups, and a graph for it.
#pragma once

#include "index/indexer.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {

class IndexedWorld : public OnBothStores {
 protected:
  IndexedWorld() {
    for (const char* name : {"@ann", "shop/api#1", "tools/ci!1"}) world_.Set(name);
    world_.Note({{"on", "shop/api#1"}, {"body", "mentioned in merge request tools/ci!1"}});
  }

  std::uint64_t Pass(const IndexOptions& options = {.overlap = 0}) {
    world_.Flush();
    report_ = Index(lake_, graph_, options);
    std::uint64_t written = 0;
    for (const auto& [pipeline, rows] : report_.rows_written) written += rows;
    return written;
  }

  void Run(std::string_view statement, const char* table) { store_.Execute({statement, {graph_.Table(table)}}); }

  void ExpectRebuildEqual() {
    const TempDatabase rebuilt(store_);
    Index(lake_, rebuilt, {});
    EXPECT_EQ(GraphRows(graph_), GraphRows(rebuilt));
  }

  TempDatabase lake_{store_}, graph_{store_};
  World world_{lake_};
  IndexReport report_;
};

}  // namespace weft
