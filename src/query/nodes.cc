#include "query/nodes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "notes/reference.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

Sql Live(const Database& graph, const std::string& type, const Sql& key_condition = "true") {
  return LiveRows(graph, Ontology::Builtin().Node(type).table, key_condition);
}

Sql Homes(const Database& graph) {
  return {"(SELECT id AS _place, full_path AS _home FROM {} UNION ALL SELECT -id, full_path FROM {})",
          {Live(graph, "Project"), Live(graph, "Group")}};
}

// `condition` can use `_home`.
std::vector<NodeCard> SelectCards(const Database& graph, const std::string& type, const Sql& key_condition,
                                  const Sql& condition) {
  const Card& card = Ontology::Builtin().Node(type).card;
  const Sql homes =
      card.place.empty() ? Sql() : Sql("LEFT JOIN {} AS _homes ON _place = {}", {Homes(graph), card.place});
  std::vector<NodeCard> cards;
  graph.store.ForEachRow({"SELECT id, {}, {}, {}, {}, {} FROM {} AS _nodes {} WHERE {}",
                          {card.reference, card.title, card.state, card.confidential, card.time,
                           Live(graph, type, key_condition), homes, condition}},
                         [&](const Row& row) {
                           cards.push_back({type, row.Int(0), row.Text(1), row.Text(2), row.Text(3), row.Int(4) != 0,
                                            row.Int(5) * kSecond});
                         });
  return cards;
}

// The reference that a GitLab URL stands for.
std::string FromUrl(const Url& url) {
  std::string path = url.path.starts_with("/groups/") ? url.path.substr(8) : url.path.substr(url.path.empty() ? 0 : 1);
  for (const auto& [segment, sigil] :
       {std::pair("/issues/incident/", "#"), std::pair("/issues/", "#"), std::pair("/work_items/", "#"),
        std::pair("/merge_requests/", "!"), std::pair("/epics/", "&"), std::pair("/commit/", "@"),
        std::pair("/-/jobs/", ":job:")}) {
    const std::size_t at = path.rfind(segment);
    if (at == std::string::npos) continue;
    const std::string rest = path.substr(at + std::string_view(segment).size());
    return path.substr(0, std::min(at, path.find("/-/"))) + sigil + rest.substr(0, rest.find('/'));
  }
  return path.substr(0, path.find("/-/"));
}

Sql EndsWithPath(const Sql& column, std::string_view path) {
  return path.empty() ? "true" : Sql("endsWith(concat('/', lower({})), {})", {column, Sql::Value("/" + Lower(path))});
}

std::vector<NodeCard> FindByReference(const Database& graph, const Reference& reference) {
  const Sql home = EndsWithPath("_home", reference.path);
  if (reference.kind == RefKind::kCommit) {
    return SelectCards(
        graph, "Commit", "true",
        {"(startsWith(sha, {0}) OR startsWith({0}, sha)) AND {1}", {Sql::Value(Lower(reference.id)), home}});
  }
  return SelectCards(graph, reference.kind == RefKind::kMergeRequest ? "MergeRequest" : "WorkItem", "true",
                     {"iid = {} AND {} AND {}",
                      {reference.iid, home, reference.kind == RefKind::kEpic ? "project_id IS NULL" : "true"}});
}

// `path:type:name`, or `type:name`, as in shop/api:deployment:3. Null if `text` is not of that form.
const NodeType* TypeNamedIn(std::string_view text, std::string_view& path, std::string_view& rest) {
  const std::size_t colon = text.find(':');
  for (const std::size_t start : {colon + 1, std::size_t{0}}) {
    for (const NodeType& type : Ontology::Builtin().nodes()) {
      if (!Lower(text.substr(start)).starts_with(type.word() + ":")) continue;
      path = text.substr(0, start == 0 ? 0 : colon);
      rest = text.substr(start + type.word().size() + 1);
      return &type;
    }
  }
  return nullptr;
}

std::vector<NodeCard> FindByName(const Database& graph, const NodeType& type, std::string_view path,
                                 std::string_view name) {
  const Sql named("endsWith(concat(':', {}), {})",
                  {type.card.reference, Sql::Value(fmt::format(":{}:{}", type.word(), name))});
  const Sql home = type.card.place.empty() ? "true" : EndsWithPath("_home", path);
  std::vector<NodeCard> found = SelectCards(graph, type.name, "true", Sql::All({named, home}));
  const std::optional<Id> id = ParseInteger(name);
  return found.empty() && id ? SelectCards(graph, type.name, {"id = {}", {*id}}, home) : found;
}

// Sets `path` to the part of `text` that is one.
std::vector<NodeCard> FindAll(const Database& graph, std::string_view text, std::string_view& path) {
  std::string_view name;
  if (const NodeType* type = TypeNamedIn(text, path, name)) return FindByName(graph, *type, path, name);
  const bool has_at = text.starts_with('@');
  const std::string_view bare = text.substr(has_at ? 1 : 0);
  const auto users = [&] {
    return SelectCards(graph, "User", "true", {"username != '' AND lower(username) = {}", {Sql::Value(Lower(bare))}});
  };
  std::vector<NodeCard> found = has_at ? users() : std::vector<NodeCard>();
  Reference reference;
  const bool is_reference = !bare.empty() && ReadReference(bare, reference) == bare.size();
  path = is_reference ? reference.path : has_at ? "" : text;
  if (found.empty() && is_reference) found = FindByReference(graph, reference);
  if (!found.empty() || has_at || (is_reference && !IsPath(text))) return found;
  if (!IsPath(text)) {
    throw Error({.what = fmt::format("\"{}\" is not a reference", text),
                 .fix = "write 'group/project#1', 'group/project!1', group/project@SHA, group/project:pipeline:1, "
                        "@username, a path or a GitLab URL"});
  }
  for (const char* type : {"Project", "Group"}) {
    for (NodeCard& card : SelectCards(graph, type, "true", EndsWithPath("full_path", text)))
      found.push_back(std::move(card));
  }
  // A profile's address has no @.
  return found.empty() ? users() : found;
}

[[noreturn]] void NotFound(const Database& graph, const std::string& text, std::string_view path) {
  std::vector<std::string> homes;
  graph.store.ForEachRow({"SELECT _home FROM {}", {Homes(graph)}},
                         [&](const Row& row) { homes.push_back(row.Text(0)); });
  const bool known = path.empty() || std::ranges::any_of(homes, [&](const std::string& home) {
                       return ("/" + Lower(home)).ends_with("/" + Lower(path));
                     });
  throw Error({.what = text + " is not in the graph",
               .cause = known ? "" : fmt::format("no project or group is at {}", path),
               .fix = known || homes.empty() ? "check it, or import a newer export that has it"
                                             : fmt::format("give its current path (the nearest is {}), or import it",
                                                           Nearest(path, homes))});
}

}  // namespace

void RequireGraph(const Database& graph) {
  const std::vector<std::string> tables = graph.TableNames();
  if (std::ranges::find(tables, EdgeTable().name) != tables.end()) return;
  throw Error({.what = fmt::format("there is no graph in the database \"{}\"", graph.name),
               .fix = "run `weft import FILE`, `weft demo` or `weft index` first, or name another with --graph-db"});
}

std::map<Id, NodeCard> DescribeNodes(const Database& graph, const std::string& type, const Ids& ids) {
  std::map<Id, NodeCard> cards;
  for (NodeCard& card : SelectCards(graph, type, {"id IN {}", {Sql::Set(ids)}}, "true"))
    cards[card.id] = std::move(card);
  return cards;
}

NodeCard LocateNode(const Database& graph, const std::string& text) {
  std::string wanted(Trim(text));
  if (const std::optional<Url> url = ParseUrl(wanted)) wanted = FromUrl(*url);
  if (wanted.starts_with('/')) wanted.erase(0, 1);
  if (wanted.ends_with('/')) wanted.pop_back();
  std::string_view path;
  std::vector<NodeCard> found = FindAll(graph, wanted, path);
  if (found.empty()) NotFound(graph, wanted, path);
  const auto inexact = [&](const NodeCard& card) {
    return Lower(card.reference.substr(0, card.reference.find_first_of("#!@:"))) != Lower(path);
  };
  if (!std::ranges::all_of(found, inexact)) std::erase_if(found, inexact);
  if (found.size() == 1) return found.front();
  std::vector<std::string> references(found.size());
  std::ranges::transform(found, references.begin(), &NodeCard::reference);
  std::ranges::sort(references);
  references.resize(std::min<std::size_t>(references.size(), 8));
  throw Error({.what = fmt::format("{} fits {}", wanted, Counted(found.size(), "node")),
               .cause = "among them " + Join(references),
               .fix = "give one of them in full"});
}

}  // namespace weft
