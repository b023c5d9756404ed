// What the graph holds and which lake rows it comes from, as the files in ontology/ declare it.
//
// Expressions are ClickHouse SQL over a lake table's columns. A side table's column `side.column` is
// spelled `side__column` once loaded.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/embedded_files.h"
#include "store/versioned_table.h"

namespace weft {

constexpr std::string_view kSystemNote = "SystemNote";

inline bool NamesSide(std::string_view expression) { return expression.find("__") != std::string_view::npos; }

// At most one row of another table for each node.
struct Side {
  std::string name;
  std::string source;
  std::string match;  // The column that holds the node's id.
  std::string where;
};

struct NodeType {
  std::string name;
  std::uint8_t rank = 0;  // Its place among all types, by name.
  std::string pipeline;
  std::string source;  // Empty for a type whose rows its pipeline makes.
  std::string where;
  // The project, or the negated id of the namespace, that gives a row its path. Empty for a global type.
  std::string place;
  std::vector<Side> sides;
  VersionedTable table;
  std::vector<std::string> values;  // An expression for each of the table's columns.

  [[nodiscard]] bool global() const { return place.empty() && !source.empty(); }
  [[nodiscard]] bool is_commit() const { return name == "Commit"; }
  // The expression for a property, or `fallback` if the type has none of that name.
  [[nodiscard]] std::string ValueOf(std::string_view property, const std::string& fallback) const;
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

// Each lake row that meets `where` supports one edge.
struct EdgeRule {
  const EdgeType* type = nullptr;
  std::string link_table;  // Empty where the rows are the owner's own.
  std::string owner_id;
  std::string other_id;  // For a Commit, a SHA in the owner's project.
  std::string where;
  std::string at;
  std::string link_type;
  bool same_place = false;
  bool describes_commit = false;  // The rows have a Commit's title, author and time.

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
  // Null if there is none.
  [[nodiscard]] const NodeType* FindNode(std::string_view name) const;
  [[nodiscard]] const NodeType& Node(std::string_view name) const;

 private:
  std::deque<NodeType> nodes_;
  std::deque<EdgeType> edges_;
  std::deque<EdgeRule> rules_;
  std::vector<Pipeline> pipelines_;
};

}  // namespace weft
