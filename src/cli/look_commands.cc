// The commands that print nodes and references: show, and status --unresolved.

#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "index/notes/unresolved.h"

namespace weft {
namespace {

constexpr std::size_t kLongestTitle = 80;

EdgeKind KindOf(const LinkGroup& group) {
  const auto& kinds = Ontology::Builtin().kinds();
  return kinds.contains(group.kind) ? kinds.at(group.kind) : EdgeKind{group.kind, "", "To", "From", INT64_MAX};
}

std::string Explanation(const UnresolvedReference& u) {
  if (u.reason == reason::kMissingProject) return fmt::format("the project {} is not in the graph", u.wanted_path);
  if (u.reason == reason::kMissingGroup) return fmt::format("the group {} is not in the graph", u.wanted_path);
  if (u.reason == reason::kNotEnabled) return "its top-level namespace is not indexed";
  if (u.reason == reason::kAmbiguous) return "it fits more than one thing";
  if (u.reason == reason::kPathReused) return "what has that name now is newer than the note";
  if (u.reason == reason::kMissingNoteable) return "the item that the note is on is not in the graph";
  if (u.reason == reason::kUnknownWording) return "a note with this action has a wording that weft does not know";
  return u.wanted_path.empty() ? "it is not in the graph" : u.wanted_path + " has no such item in the graph";
}

std::string Shortened(std::string_view text) {
  std::size_t end = 0;
  for (std::size_t characters = 0; end < text.size(); ++end) {
    if ((text[end] & 0xC0) != 0x80 && ++characters > kLongestTitle) break;
  }
  return std::string(text.substr(0, end)) + (end < text.size() ? "..." : "");
}

std::string Day(Micros time) { return time == 0 ? "" : FormatTime(time).substr(0, 10); }

// Ten digits of a SHA are enough to paste back.
std::string ShortReference(const NodeCard& card) {
  return card.type == "Commit" ? card.reference.substr(0, card.reference.find('@') + 11) : card.reference;
}

std::string Marks(const NodeCard& card, std::vector<std::string> marks) {
  if (card.confidential) marks.insert(marks.begin(), "CONFIDENTIAL");
  if (!card.state.empty()) marks.insert(marks.begin(), card.state);
  return marks.empty() ? "" : "[" + Join(marks) + "]";
}

Json CardJson(const NodeCard& card) {
  return {{"type", card.type},
          {"id", card.id},
          {"reference", card.reference},
          {"title", card.title},
          {"state", card.state},
          {"confidential", card.confidential},
          {"created_at", TimeJson(card.created_at)}};
}

Json UnresolvedJson(const std::vector<UnresolvedReference>& references) {
  Json list = Json::array();
  for (const UnresolvedReference& u : references) {
    list.push_back({{"on", u.owner.reference},
                    {"note_id", u.note},
                    {"kind", u.kind},
                    {"link_type", u.link_type},
                    {"reference", u.reference},
                    {"reason", u.reason},
                    {"wanted_path", u.wanted_path},
                    {"created_at", TimeJson(u.created_at)}});
  }
  return list;
}

Json GroupsJson(const std::vector<LinkGroup>& groups) {
  Json list = Json::array();
  for (const LinkGroup& group : groups) {
    Json links = Json::array();
    for (const Link& link : group.links) {
      links.push_back(
          {{"node", CardJson(link.node)}, {"link_types", link.link_types}, {"created_at", TimeJson(link.created_at)}});
    }
    list.push_back(
        {{"kind", group.kind}, {"direction", group.outgoing ? "out" : "in"}, {"total", group.total}, {"links", links}});
  }
  return list;
}

std::string GroupText(const LinkGroup& group) {
  const std::string words = group.outgoing ? KindOf(group).outgoing : KindOf(group).incoming;
  std::vector<std::vector<std::string>> rows;
  for (const Link& link : group.links) {
    std::vector<std::string> types = link.link_types;
    if (types == std::vector<std::string>{"mention"}) types.clear();
    rows.push_back({Day(link.created_at), ShortReference(link.node),
                    Spaced({Shortened(link.node.title), Marks(link.node, {}), Join(types)})});
  }
  const std::uint64_t more = group.total - group.links.size();
  return fmt::format("\n{} ({})\n{}{}", words, group.kind, Columned(rows),
                     more == 0 ? "" : fmt::format("  and {} more; --limit 0 shows all\n", WithCommas(more)));
}

std::string PersonText(const PersonCard& person) {
  if (person.excluded) return "\nExcluded from people, as a bot is\n";
  return "\nPerson\n" + Columned({{"name", person.name},
                                  {"users", Join(person.users)},
                                  {"addresses", Join(person.addresses)},
                                  {"commits", WithCommas(person.commits)},
                                  {"id", person.id}});
}

std::string UnresolvedText(const std::vector<UnresolvedReference>& references, bool with_owner) {
  std::vector<std::vector<std::string>> rows;
  for (const UnresolvedReference& u : references) {
    rows.push_back({Day(u.created_at), with_owner ? ShortReference(u.owner) : "", u.reference,
                    Spaced({u.kind, u.link_type == "mention" ? "" : u.link_type}),
                    with_owner && u.note != 0 ? fmt::format("note {}", u.note) : "",
                    with_owner ? u.reason : Explanation(u)});
  }
  return Columned(rows);
}

}  // namespace

void RunShow(Session& session, const std::string& reference, std::uint64_t limit) {
  const Database graph = session.ExistingGraph();
  const NodeCard node = LocateNode(graph, reference);
  std::vector<LinkGroup> groups = LinksOf(graph, node, limit == 0 ? INT64_MAX : limit);
  const std::vector<UnresolvedReference> unresolved = UnresolvedOf(graph, &node, INT64_MAX);
  std::ranges::sort(groups, {}, [](const LinkGroup& g) { return std::tuple(KindOf(g).order, g.kind, g.outgoing); });
  const std::vector<PersonCard> persons = node.type == "User" ? ListPersons(graph, node.id) : std::vector<PersonCard>();
  if (session.json()) {
    return PrintJson({{"node", CardJson(node)},
                      {"person", persons.empty() ? Json() : PersonJson(persons.front())},
                      {"groups", GroupsJson(groups)},
                      {"unresolved", UnresolvedJson(unresolved)}});
  }
  std::vector<std::string> marks = {node.type};
  if (node.created_at != 0) marks.push_back("created " + Day(node.created_at));
  std::string text = Printable(Spaced({node.reference, node.title})) + "\n" + Printable(Marks(node, marks)) + "\n";
  for (const PersonCard& person : persons) text += PersonText(person);
  for (const LinkGroup& group : groups) text += GroupText(group);
  if (!unresolved.empty()) text += "\nReferences that lead outside the graph\n" + UnresolvedText(unresolved, false);
  Print(text);
}

void RunListUnresolved(Session& session, std::uint64_t limit) {
  const auto references = UnresolvedOf(session.ExistingGraph(), nullptr, limit == 0 ? INT64_MAX : limit);
  if (session.json()) return PrintJson({{"unresolved", UnresolvedJson(references)}});
  if (references.empty()) Log("Every reference resolves.");
  Print(UnresolvedText(references, true));
}

}  // namespace weft
