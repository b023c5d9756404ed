#include "query/search.h"

#include "base/error.h"
#include "base/text.h"

namespace weft {
namespace {

constexpr std::size_t kMostWords = 32;

Sql Matching(const Database& graph, const NodeType& type, std::size_t position, const SearchRequest& request) {
  // Users, projects and groups are known by their path more than by their title.
  const bool by_path = type.card.reference.find("_home") == std::string::npos && type.name != "Note";
  const Sql text = by_path                ? Sql("concat({}, ' ', {})", {type.card.reference, type.card.title})
                   : type.name == "Label" ? "title"
                                          : Sql(type.card.title);
  const auto has = [&](std::string_view part) {
    return Sql("positionCaseInsensitiveUTF8({}, {}) > 0", {text, Sql::Value(part)});
  };
  std::vector<Sql> words;
  for (const std::string_view word : Split(request.text, ' ')) {
    if (!word.empty()) words.push_back(has(word));
  }
  if (words.empty() || words.size() > kMostWords)
    throw Error({.what = "a search takes 1 to 32 words", .fix = "give some words of the title"});
  const std::string_view phrase = Trim(request.text);
  const Sql scope = request.within.empty() ? "true"
                    : type.global()        ? "false"
                                           : Sql("startsWith(traversal_path, {})", {Sql::Value(request.within)});
  return {
      "SELECT '{}' AS _type, id, {} AS _path, if({}, 1 + (length({}) = {}), 0) AS _fit, toInt64({}) AS _position, "
      "ifNull(toInt64({}), 0) AS _time FROM {} WHERE {}",
      {type.name, type.global() ? "''" : "traversal_path", has(phrase), text, phrase.size(), position, type.card.time,
       LiveRows(graph, type.table, scope), Sql::All(words)}};
}

}  // namespace

std::vector<NodeCard> Search(NodeReader& nodes, const SearchRequest& request) {
  const std::vector<std::string> usual = {"WorkItem",  "MergeRequest", "Project",       "Group", "User",
                                          "Milestone", "Label",        "Vulnerability", "Commit"};
  std::vector<Sql> selects;
  for (const std::string& type : request.types.empty() ? usual : request.types)
    selects.push_back(Matching(nodes.graph(), NodeTypeNamed(type), selects.size(), request));
  std::vector<NodeCard> found;
  nodes.graph().store.ForEachRow(
      {"SELECT _type, id, _path FROM ({}) ORDER BY _fit DESC, _position, _time DESC, id LIMIT {}",
       {Sql::Join(selects, " UNION ALL "), request.limit}},
      [&](const Row& row) { found.push_back({.type = row.Text(0), .id = row.Int(1), .path = row.Text(2)}); });
  nodes.Describe(PointersTo(found));
  return found;
}

}  // namespace weft
