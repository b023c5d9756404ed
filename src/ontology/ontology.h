// What the graph holds and which lake rows it comes from, as the files in ontology/ declare it.
//
// Expressions are ClickHouse SQL over a lake table's columns. A side table's column `side.column` is
// spelled `side__column` once loaded.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/embedded_files.h"
#include "store/versioned_table.h"

namespace weft {

constexpr std::string_view kSystemNote = "SystemNote";
constexpr std::string_view kTablePrefix = "gl_";

inline bool NamesSide(std::string_view expression) { return expression.find("__") != std::string_view::npos; }

// Another table, joined to a row. A node takes the newest row that matches, if any; a rule takes each.
struct Side {
  struct Match {
    std::string column;  // The side's.
    std::string value;   // Over the row, and for a rule its earlier sides.
  };

  std::string name;
  std::string source;
  std::vector<Match> matches;
  std::string where;

  // Whether a row of the side is found by its id, which it cannot change.
  [[nodiscard]] bool by_id() const { return matches.size() == 1 && matches.front().column == "id"; }
};

// How a node is shown: SQL over its graph row and `_home`, the full path of its project or group.
struct Card {
  std::string reference, title, state, confidential, time;
  std::string place;  // Empty if it has no `_home`.
};

// The names that `weft schema` gives a column's type and meaning.
struct Property {
  std::string name, type, doc;
  std::vector<std::string> values;  // Of an enum.
};

struct NodeType {
  std::string name;
  std::string doc;
  std::uint8_t rank = 0;  // Its place among all types, by name.
  std::string pipeline;
  std::string source;  // Empty for a type whose rows its pipeline makes.
  std::string where;
  // The project, or the negated id of the namespace, that gives a row its path. Empty for a global type.
  std::string place;
  std::vector<Side> sides;
  VersionedTable table;
  std::vector<std::string> values;  // An expression for each of the table's columns.
  std::vector<Property> properties;
  Card card;

  [[nodiscard]] bool global() const { return place.empty() && !source.empty(); }
  // Its name in a reference, as in shop/api:deployment:3.
  [[nodiscard]] std::string word() const { return table.name.substr(kTablePrefix.size()); }
  [[nodiscard]] bool is_commit() const { return name == "Commit"; }
};

struct EdgeKind {
  std::string name, doc;
  // How `weft show` heads a node's outgoing and incoming edges, and where among the others.
  std::string outgoing, incoming;
  std::int64_t order = 0;
};

// One pipeline writes all edges of a type. Each belongs to one of its ends, whose path it takes.
struct EdgeType {
  std::string kind;
  const NodeType* from = nullptr;
  const NodeType* to = nullptr;
  bool owned_by_source = false;
  std::string pipeline;

  // Either end of such an edge can hold the note that decides it.
  [[nodiscard]] bool is_relation() const { return kind == "RELATED_TO"; }
  [[nodiscard]] const NodeType& owner() const { return owned_by_source ? *from : *to; }
  [[nodiscard]] const NodeType& other() const { return owned_by_source ? *to : *from; }
  [[nodiscard]] std::string owner_column() const { return owned_by_source ? "source_id" : "target_id"; }
  [[nodiscard]] std::string other_column() const { return owned_by_source ? "target_id" : "source_id"; }
};

// What the two ends of an edge must share.
enum class Sharing : std::uint8_t { kNothing, kPlace, kTopLevel };

// Each lake row that meets `where` supports one edge.
struct EdgeRule {
  const EdgeType* type = nullptr;
  std::string link_table;  // Empty where the rows are the owner's own.
  std::string owner_id;
  std::string other_id;  // For a Commit, a SHA in the owner's project.
  std::string where;
  std::string at;
  std::string link_type;
  std::vector<Side> joins;  // Only with a link table.
  Sharing same = Sharing::kNothing;
  bool describes_commit = false;  // The rows have a Commit's title, author and time.

  // Whether it can give or lose an edge when the other end changes, and not only when that comes or goes.
  [[nodiscard]] bool reads_other_end() const { return same != Sharing::kNothing || !joins.empty(); }
  [[nodiscard]] const std::string& source() const { return link_table.empty() ? type->owner().source : link_table; }
};

// What is indexed, and checkpointed, as one.
struct Pipeline {
  std::string name;
  const NodeType* node = nullptr;
  std::vector<const EdgeType*> edges;
  std::vector<const EdgeRule*> rules;

  [[nodiscard]] bool global() const { return node != nullptr && node->global(); }
};

class Ontology {
 public:
  // Reads the files under ontology/. A mistake throws an Error with its file and line.
  explicit Ontology(std::span<const EmbeddedFile> files);
  Ontology(const Ontology&) = delete;
  Ontology& operator=(const Ontology&) = delete;

  static const Ontology& Builtin();

  // Sorted by name, as are the pipelines.
  [[nodiscard]] const std::deque<NodeType>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<Pipeline>& pipelines() const { return pipelines_; }
  [[nodiscard]] const std::map<std::string, EdgeKind>& kinds() const { return kinds_; }
  [[nodiscard]] const std::deque<EdgeType>& edges() const { return edges_; }
  // It rises with each change to what the graph stores. Each has the fingerprint that ontology/versions.yaml lists.
  [[nodiscard]] std::int64_t version() const { return std::ssize(fingerprints_); }
  [[nodiscard]] Id listed_fingerprint() const { return fingerprints_.back(); }
  // Null if there is none.
  [[nodiscard]] const NodeType* FindNode(std::string_view name) const;
  [[nodiscard]] const NodeType& Node(std::string_view name) const;

 private:
  std::deque<NodeType> nodes_;
  std::map<std::string, EdgeKind> kinds_;
  std::deque<EdgeType> edges_;
  std::deque<EdgeRule> rules_;
  std::vector<Pipeline> pipelines_;
  std::vector<Id> fingerprints_;
};

}  // namespace weft
