// Nodes as people know them: by reference and title.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "store/store.h"

namespace weft {

struct NodeCard {
  std::string type;
  Id id = 0;
  std::string reference;  // What `weft show` takes, where the node has such a name.
  std::string title;
  std::string state;
  bool confidential = false;
  Micros created_at = 0;
};

// Throws unless the database holds a graph.
void RequireGraph(const Database& graph);

// The live nodes of one type among `ids`.
std::map<Id, NodeCard> DescribeNodes(const Database& graph, const std::string& type, const Ids& ids);

// The one node that `text` names: `a/b#1`, `a/b!1`, `a/b@sha`, `a&1`, `@username`, a path, or a GitLab URL.
// A path can be cut short at the front, or left out, while the rest fits one node. Throws otherwise.
NodeCard LocateNode(const Database& graph, const std::string& text);

}  // namespace weft
