#include "query/forms.h"

#include <fmt/core.h>

#include "index/notes/unresolved.h"

namespace weft {
namespace {

constexpr int kDeepestJson = 16;
// Ids from here up are hashes that weft made, which GitLab does not know.
constexpr Id kFirstMadeId = Id{1} << 53;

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

}  // namespace

std::string JsonText(const Json& value) { return value.dump(-1, ' ', true, Json::error_handler_t::replace); }

Json ParseShallowJson(std::string_view text) {
  bool too_deep = false;
  const auto shallow = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    too_deep |= depth > kDeepestJson;
    return !too_deep;
  };
  Json value = Json::parse(text, shallow, false);
  return too_deep ? Json(Json::value_t::discarded) : value;
}

Json ToJson(const Tally& tally) {
  Json counts = Json::object();
  for (const auto& [name, count] : tally) counts[name] = count;
  return counts;
}

Json PersonJson(const PersonCard& person) {
  return {{"person_id", person.id},
          {"name", person.name},
          {"users", person.users},
          {"addresses", person.addresses},
          {"commits", person.commits},
          {"excluded", person.excluded},
          {"looks_like_bot", person.looks_like_bot}};
}

Json TimeJson(Micros time) { return time == 0 ? Json() : Json(FormatTime(time)); }

Json UnresolvedJson(const std::vector<UnresolvedReference>& references) {
  Json list = Json::array();
  for (const UnresolvedReference& u : references) {
    list.push_back({{"on", u.owner.reference},
                    {"on_type", u.owner.type},
                    {"note_id", u.note},
                    {"kind", u.kind},
                    {"link_type", u.link_type},
                    {"reference", u.reference},
                    {"reason", u.reason},
                    {"explanation", Explanation(u)},
                    {"wanted_path", u.wanted_path},
                    {"created_at", TimeJson(u.created_at)}});
  }
  return list;
}

Json ProgressJson(const IndexingProgress& progress) {
  Json spaces = Json::array();
  for (const NamespaceProgress& space : progress.namespaces) {
    Json pipelines = Json::object();
    for (const PipelineProgress& p : space.pipelines) {
      pipelines[p.pipeline] = {{"state", p.state},
                               {"watermark", TimeJson(p.watermark)},
                               {"lag_seconds", p.lag / kSecond},
                               {"last_error", p.last_error}};
    }
    spaces.push_back({{"id", space.id == 0 ? Json() : Json(space.id)},
                      {"path", space.path},
                      {"problem", space.problem},
                      {"purge_due", TimeJson(space.purge_due.value_or(0))},
                      {"purged", space.purged},
                      {"pipelines", pipelines}});
  }
  return spaces;
}

std::string PageOf(const NodeCard& card, const std::string& gitlab) {
  if (gitlab.empty()) return "";
  if (card.type == "User") return card.reference.starts_with('@') ? gitlab + "/" + card.reference.substr(1) : "";
  if (card.type == "Project" || card.type == "Group") return gitlab + "/" + card.reference;
  struct Page {
    const char* folder;
    bool by_id;
  };
  static const std::map<std::string, Page> pages = {{"WorkItem", {"issues", false}},
                                                    {"MergeRequest", {"merge_requests", false}},
                                                    {"Commit", {"commit", false}},
                                                    {"Milestone", {"milestones", false}},
                                                    {"Pipeline", {"pipelines", true}},
                                                    {"Job", {"jobs", true}},
                                                    {"Environment", {"environments", true}},
                                                    {"Package", {"packages", true}},
                                                    {"Vulnerability", {"security/vulnerabilities", true}}};
  const auto page = pages.find(card.type);
  if (page == pages.end() || card.home.empty() || (page->second.by_id && card.id >= kFirstMadeId)) return "";
  const bool in_group = card.place < 0;
  return fmt::format(
      "{}/{}{}/-/{}/{}", gitlab, in_group ? "groups/" : "", card.home,
      in_group && card.type == "WorkItem" ? "work_items" : page->second.folder,
      page->second.by_id ? std::to_string(card.id) : card.reference.substr(card.reference.find_last_of("#!@:") + 1));
}

Json CardJson(const NodeCard& card, const std::string& gitlab) {
  const std::string page = PageOf(card, gitlab);
  return {{"type", card.type},
          {"id", card.id},
          {"key", card.key()},
          {"reference", card.reference},
          {"title", card.title},
          {"state", card.state},
          {"confidential", card.confidential},
          {"created_at", TimeJson(card.created_at)},
          {"url", page.empty() ? Json() : Json(page)}};
}

Json SelectObjects(Store& store, const Sql& select, std::uint64_t limit) {
  Json rows = Json::array();
  store.ForEachRow({"SELECT toValidUTF8(formatRowNoNewline('JSONEachRow', *)) FROM ({}\n) LIMIT {}", {select, limit}},
                   [&](const Row& row) { rows.push_back(Json::parse(row.View(0))); });
  return rows;
}

}  // namespace weft
