// Nodes as people know them: by reference and title.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ontology/ontology.h"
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
  Micros ended_at = 0;  // When it was closed, merged or finished.
  std::string path;     // Its traversal path; empty if it is global, or not known yet.
  Id place = 0;         // Its project's id, or its group's negated.
  std::string home;     // The full path of that.

  // Names exactly this node, as `WorkItem=7`.
  [[nodiscard]] std::string key() const { return type + "=" + std::to_string(id); }
};

// A project or a group.
struct Home {
  std::string full_path, path;
};

class EdgeDirectory;

// Reads nodes for one question, on one thread. It loads the projects and groups once, in place of a join a query.
class NodeReader {
 public:
  explicit NodeReader(Database graph, EdgeDirectory* directory = nullptr)
      : graph_(std::move(graph)), directory_(directory) {}

  [[nodiscard]] const Database& graph() const { return graph_; }
  // Null in a short command.
  [[nodiscard]] EdgeDirectory* directory() const { return directory_; }
  // By place.
  const std::map<Id, Home>& homes();

  // `scope` is a condition on the sort key.
  std::vector<NodeCard> Select(const NodeType& type, const Sql& scope, const Sql& condition = "true");
  // Fills in cards that have a type, an id and perhaps a path. One that is not in the graph gets only a reference.
  void Describe(const std::vector<NodeCard*>& cards);

 private:
  [[nodiscard]] Sql CardsSql(const NodeType& type, const Sql& scope, const Sql& condition) const;
  std::vector<NodeCard> ReadCards(const Sql& select);
  void PlaceCommits(const std::vector<NodeCard*>& cards);

  Database graph_;
  EdgeDirectory* directory_;
  std::optional<std::map<Id, Home>> homes_;
};

// Ten digits of a SHA are enough to paste back.
std::string ShortReference(const std::string& type, const std::string& reference);
std::string Shortened(std::string_view text, std::size_t most_characters);

std::vector<NodeCard*> PointersTo(std::vector<NodeCard>& cards);

// Throws unless the database holds a graph.
void RequireGraph(const Database& graph);

// Any letter case, and `work_item` too. Throws on an unknown name.
const NodeType& NodeTypeNamed(const std::string& name);
std::string EdgeKindNamed(const std::string& name);

// For FROM. `scope` is a condition on the sort key.
Sql LiveNodes(const Database& graph, const char* type, const Sql& scope = "true");
// For FROM: (_place, _home, _home_path), the full path and traversal path of each project and group.
Sql HomesSql(const Database& graph);
// A condition on traversal_path.
Sql InPaths(std::vector<std::string> paths);
// Over a row of the type within `scope`. A comment is as confidential as what it is on.
Sql IsConfidential(const Database& graph, const NodeType& type, const Sql& scope = "true");

// The one node that `text` names: `a/b#1`, `a/b!1`, `a/b@sha`, `a&1`, `@username`, a path, a key or a GitLab URL.
// A path can be cut short at the front, or left out, while the rest fits one node. Throws otherwise, with near matches.
NodeCard LocateNode(NodeReader& nodes, const std::string& text);

// The traversal path of the project or group that `text` names, which all within it start with. Empty for no text.
std::string LocateScope(NodeReader& nodes, const std::string& text);

}  // namespace weft
