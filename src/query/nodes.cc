#include "query/nodes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "ontology/commit_id.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

// Stands for `_home` in a reference until the place is looked up.
constexpr char kHomeMark = '\1';
// More go as a table, which costs a few milliseconds to bind.
constexpr std::size_t kMostInlinePaths = 1000;

Sql EndOf(const NodeType& type) {
  for (const char* column : {"merged_at", "closed_at", "finished_at"}) {
    if (std::ranges::count(type.properties, column, &Property::name) > 0) return column;
  }
  return "0";
}

}  // namespace

const std::map<Id, Home>& NodeReader::homes() {
  if (homes_) return *homes_;
  std::map<Id, Home> homes;
  graph_.store.ForEachRow(HomesSql(graph_), [&](const Row& row) { homes[row.Int(0)] = {row.Text(1), row.Text(2)}; });
  return homes_.emplace(std::move(homes));
}

Sql NodeReader::CardsSql(const NodeType& type, const Sql& scope, const Sql& condition) const {
  const Card& card = type.card;
  const auto text = [](const Sql& value) { return Sql("CAST(ifNull({}, '') AS String)", {value}); };
  const auto number = [](const Sql& value) { return Sql("ifNull(toInt64({}), 0)", {value}); };
  const Sql columns =
      Sql::Join({text(card.reference), text(card.title), text(card.state), number(IsConfidential(graph_, type, scope)),
                 number(card.time), number(EndOf(type)), type.global() ? "''" : "traversal_path",
                 number(card.place.empty() ? "0" : card.place)},
                ", ");
  return {"(WITH char(1) AS _home SELECT '{}', id, {} FROM {} FINAL PREWHERE {} WHERE {})",
          {type.name, columns, graph_.Table(type.table.name), scope, condition}};
}

std::vector<NodeCard> NodeReader::ReadCards(const Sql& select) {
  std::vector<NodeCard> cards;
  graph_.store.ForEachRow(select, [&](const Row& row) {
    cards.push_back({row.Text(0), row.Int(1), row.Text(2), row.Text(3), row.Text(4), row.Int(5) != 0,
                     row.Int(6) * kSecond, row.Int(7) * kSecond, row.Text(8), row.Int(9)});
  });
  for (NodeCard& card : cards) {
    if (card.place != 0 && homes().contains(card.place)) card.home = homes().at(card.place).full_path;
    if (card.reference.starts_with(kHomeMark)) card.reference.replace(0, 1, card.home);
  }
  return cards;
}

std::vector<NodeCard> NodeReader::Select(const NodeType& type, const Sql& scope, const Sql& condition) {
  return ReadCards(CardsSql(type, scope, condition));
}

// A commit's id tells its project, which saves a scan of the largest node table.
void NodeReader::PlaceCommits(const std::vector<NodeCard*>& cards) {
  std::map<Id, const Home*> by_first_id;
  for (const auto& [place, home] : homes()) {
    if (place > 0) by_first_id[CommitId(place, 0)] = &home;
  }
  for (NodeCard* card : cards) {
    auto found = by_first_id.upper_bound(card->id);
    if (found == by_first_id.begin()) continue;
    --found;
    if (card->id - found->first <= UINT32_MAX) card->path = found->second->path;
  }
}

void NodeReader::Describe(const std::vector<NodeCard*>& cards) {
  std::map<std::string, std::vector<NodeCard*>> by_type;
  for (NodeCard* card : cards) by_type[card->type].push_back(card);
  if (by_type.contains("Commit")) PlaceCommits(by_type["Commit"]);
  std::vector<Sql> selects;
  for (const auto& [name, of_type] : by_type) {
    const NodeType* type = Ontology::Builtin().FindNode(name);
    if (type == nullptr) continue;
    std::vector<Id> ids;
    std::vector<std::string> paths;
    for (const NodeCard* card : of_type) {
      ids.push_back(card->id);
      paths.push_back(card->path);
    }
    const Sql wanted("id IN {}", {Sql::Set(ToIds(std::move(ids)))});
    const bool placed = !type->global() && std::ranges::count(paths, "") == 0;
    selects.push_back(CardsSql(*type, placed ? Sql::All({InPaths(std::move(paths)), wanted}) : wanted, "true"));
  }
  if (selects.empty()) return;
  std::map<std::string, NodeCard> found;
  for (const NodeCard& card : ReadCards(Sql::Join(selects, " UNION ALL "))) found[card.key()] = card;
  for (NodeCard* card : cards) {
    if (const auto known = found.find(card->key()); known != found.end()) *card = known->second;
    if (card->reference.empty()) card->reference = card->type + " " + std::to_string(card->id);
  }
}

std::string ShortReference(const std::string& type, const std::string& reference) {
  const std::size_t at = reference.find('@');
  return type == "Commit" && at != std::string::npos ? reference.substr(0, at + 11) : reference;
}

std::string Shortened(std::string_view text, std::size_t most_characters) {
  std::size_t end = 0;
  for (std::size_t characters = 0; end < text.size(); ++end) {
    if ((text[end] & 0xC0) != 0x80 && ++characters > most_characters) break;
  }
  return std::string(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

std::vector<NodeCard*> PointersTo(std::vector<NodeCard>& cards) {
  std::vector<NodeCard*> pointers;
  for (NodeCard& card : cards) pointers.push_back(&card);
  return pointers;
}

void RequireGraph(const Database& graph) {
  const std::vector<std::string> tables = graph.TableNames();
  if (std::ranges::find(tables, EdgeTable().name) != tables.end()) return;
  throw Error({.what = fmt::format("there is no graph in the database \"{}\"", graph.name),
               .fix = "run `weft import FILE`, `weft demo` or `weft index` first, or name another with --graph-db"});
}

const NodeType& NodeTypeNamed(const std::string& name) {
  std::vector<std::string> names;
  for (const NodeType& type : Ontology::Builtin().nodes()) {
    if (Lower(name) == Lower(type.name) || Lower(name) == type.word()) return type;
    names.push_back(type.name);
  }
  throw Error({.what = fmt::format("no node type is named \"{}\"", name),
               .fix = fmt::format("try the nearest, {}; the schema lists them all", Nearest(name, names))});
}

std::string EdgeKindNamed(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [kind, described] : Ontology::Builtin().kinds()) {
    if (Lower(name) == Lower(kind)) return kind;
    names.push_back(Lower(kind));
  }
  throw Error({.what = fmt::format("no edge kind is named \"{}\"", name),
               .fix = fmt::format("try the nearest, {}; the schema lists them all",
                                  EdgeKindNamed(Nearest(Lower(name), names)))});
}

Sql LiveNodes(const Database& graph, const char* type, const Sql& scope) {
  return LiveRows(graph, Ontology::Builtin().Node(type).table, scope);
}

Sql HomesSql(const Database& graph) {
  return {
      "(SELECT id AS _place, full_path AS _home, traversal_path AS _home_path FROM {} FINAL "
      "UNION ALL SELECT -id, full_path, traversal_path FROM {} FINAL)",
      {graph.Table("gl_project"), graph.Table("gl_group")}};
}

Sql InPaths(std::vector<std::string> paths) {
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  if (paths.empty()) return "false";
  if (paths.size() > kMostInlinePaths) return {"traversal_path IN {}", {Sql::Set(paths)}};
  std::vector<Sql> values;
  // A server takes only so many bound values, and digits need no binding.
  for (const std::string& path : paths)
    values.push_back(path.find_first_not_of("0123456789/") == std::string::npos ? Sql("'{}'", {path})
                                                                                : Sql::Value(path));
  return {"traversal_path IN ({})", {Sql::Join(values, ", ")}};
}

Sql IsConfidential(const Database& graph, const NodeType& type, const Sql& scope) {
  if (type.name != "Note") return type.card.confidential;
  const Sql near = scope.text() == "true" ? scope
                                          : Sql("traversal_path IN (SELECT traversal_path FROM {} WHERE {})",
                                                {graph.Table(type.table.name), scope});
  return {
      "(({}) OR noteable_type = 'Vulnerability' OR (noteable_type NOT IN ('MergeRequest', 'Commit', 'Snippet') "
      "AND ifNull(noteable_id, 0) IN (SELECT id FROM {} AS _items WHERE _items.confidential)))",
      {type.card.confidential, LiveNodes(graph, "WorkItem", near)}};
}

}  // namespace weft
