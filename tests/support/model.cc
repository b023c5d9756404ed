#include "support/model.h"

#include <algorithm>
#include <optional>
#include <regex>
#include <tuple>

#include "support/model_lake.h"

namespace weft {
namespace {

using Json = World::Json;
using Thing = ModelLake::Thing;

struct Form {
  std::string action, meaning;
  std::regex pattern;
};

const std::vector<Form>& Forms() {
  static const std::vector<Form> forms = {
      {"cross_reference", "mention", std::regex(R"(mentioned in (\S+))")},
      {"commit", "push", std::regex("added 2 commits\n\n<ul><li>(\\w+) - a</li><li>(\\w+) - b</li></ul>")},
      {"relate", "relates", std::regex(R"(marked as related to (\S+))")},
      {"relate", "blocks", std::regex(R"(marked this issue as blocking (\S+))")},
      {"relate", "blocked", std::regex(R"(marked this issue as blocked by (\S+) and (\S+))")},
      {"unrelate", "unrelated", std::regex(R"(removed the relation with (\S+))")},
      {"relate_to_parent", "parent_of", std::regex(R"(added (\S+) as parent item)")},
      {"unrelate_from_parent", "former_parent_of", std::regex(R"(removed parent item (\S+))")},
      {"epic_issue_moved", "former_child_of", std::regex(R"(moved issue (\S+) to epic (\S+))")},
      {"closed", "closed", std::regex(R"(closed(?: via (\S+))?)")},
      {"merged", "merged", std::regex("merged")},
      {"merge", "head", std::regex(R"(enabled an automatic merge when the build for (\w+) succeeds)")},
      {"merge", "cancel", std::regex("canceled the automatic merge")},
  };
  return forms;
}

class Model {
 public:
  explicit Model(const World& world) : lake_(world) {}

  std::vector<std::string> Lines() {
    // Oldest first, so that a later note simply overwrites what an earlier one said.
    std::vector<Json> notes = lake_.Live("siphon_notes");
    std::ranges::sort(notes, {}, [](const Json& n) { return std::pair(DayOf(n), Number(n, "id")); });
    for (const Json& note : notes) ReadNote(note);
    ReadNodes();
    ReadLinks();
    for (const auto& [pair, relation] : relations_)
      Relate(std::get<0>(relation), std::get<1>(relation), std::get<2>(relation));
    for (const auto& [pair, link] : kinships_) Add("MENTIONS", std::get<0>(pair), std::get<1>(pair), link);
    for (const auto& [request, sha] : heads_) Add("MERGED_AT_COMMIT", request, lake_.Commit(request.place, sha));
    return Print();
  }

 private:
  using Maybe = std::optional<Thing>;

  void Add(const std::string& kind, const Maybe& from, const Maybe& to, const std::string& link = "") {
    if (!from || !to || (kind == "MERGED" && !to->merged)) return;
    edges_.emplace_back(kind, *from, *to, link);
    for (const Thing& end : {*from, *to}) {
      if (end.type == "Commit") spellings_.insert(end);
    }
  }

  void Relate(Thing from, Thing to, const std::string& link) {
    const auto order = [](const Thing& t) { return std::tuple(std::max<Id>(t.place, 0), t.iid, t.id); };
    if (link == "relates_to" && order(to) < order(from)) std::swap(from, to);
    if (!link.empty()) Add("RELATED_TO", from, to, link);
  }

  void ReadNote(const Json& note) {
    if (!note.value("system", false) || !note.contains("note")) return;
    const std::string type = note["noteable_type"], body = note["note"];
    const Maybe on = type == "Commit" ? lake_.Commit(Number(note, "project_id"), note["commit_id"])
                                      : lake_.Find(type == "Issue" ? "WorkItem" : type, Number(note, "noteable_id"));
    std::string action;
    for (const Json& row : lake_.Live("siphon_system_note_metadata")) {
      if (Number(row, "note_id") == Number(note, "id")) action = row["action"];
    }
    if (!on || action == "title" || action == "novel") return;
    if (type == "Commit") spellings_.insert(*on);
    for (const Form& form : Forms()) {
      std::smatch match;
      if ((action.empty() || action == form.action) && std::regex_match(body, match, form.pattern))
        Apply(form.meaning, *on, note, match);
    }
  }

  void Apply(const std::string& meaning, const Thing& on, const Json& note, const std::smatch& match) {
    const Maybe author = lake_.Find("User", Number(note, "author_id"));
    if (meaning == "closed" && on.type != "Commit") Add("CLOSED", author, on);
    if (meaning == "merged") Add("MERGED", author, on);
    if (meaning == "push" || meaning == "cancel") heads_.erase(on);
    if (meaning == "head" && on.merged) heads_[on] = match[1];
    const bool kinship = meaning.ends_with("_of");
    for (std::size_t i = 1; i < (kinship ? 2 : match.size()) && match[i].matched; ++i) {
      Id home = on.place;
      if (meaning == "former_child_of" && match.str(1).find('/') == std::string::npos) {
        const std::set<Id> groups = lake_.PlacesOf(home, match[2], DayOf(note), false);
        if (groups.size() != 1) return;
        home = *groups.begin();
      }
      const Maybe other = lake_.Resolve(home, match[i], DayOf(note), meaning.ends_with("parent_of"));
      if (!other) continue;
      if (meaning == "mention") Add("MENTIONS", other, on, meaning);
      if (meaning == "push" && on.type == "MergeRequest") Add("ADDS_COMMIT", on, other);
      if (meaning == "closed" && on.type != "Commit" && other->type != "WorkItem") Add("CLOSES", other, on, meaning);
      if (on.type != "WorkItem" || other->type != "WorkItem") continue;
      if (kinship) kinships_[{*other, on, meaning.ends_with("child_of")}] = meaning;
      const std::pair<Id, Id> pair = std::minmax(on.id, other->id);
      if (meaning == "relates" || meaning == "unrelated")
        relations_[pair] = {on, *other, meaning == "relates" ? "relates_to" : ""};
      if (meaning == "blocks") relations_[pair] = {on, *other, "blocks"};
      if (meaning == "blocked") relations_[pair] = {*other, on, "blocks"};
    }
  }

  void ReadNodes() {
    for (const auto& [node, row] : lake_.nodes()) {
      const auto at = [&, &fields = row](const char* type, const char* column) {
        return lake_.Find(type, Number(fields, column));
      };
      if (node.type == "Group") Add("CONTAINS", at("Group", "parent_id"), node);
      if (node.type == "Project") Add("CONTAINS", at("Group", "namespace_id"), node);
      if (node.type == "Group" || node.type == "Project" || node.type == "User") continue;
      Add("AUTHORED", at("User", "author_id"), node);
      Add("IN_PROJECT", node, lake_.Find("Project", node.place));
      if (node.type == "Note")
        Add("HAS_NOTE", at(row["noteable_type"] == "Issue" ? "WorkItem" : "MergeRequest", "noteable_id"), node);
      if (node.type == "WorkItem") Add("IN_GROUP", node, lake_.Find("Group", -node.place));
      if (node.type == "WorkItem") Add("CLOSED", at("User", "closed_by_id"), node);
      if (node.type != "MergeRequest") continue;
      const Json metrics = lake_.Newest("siphon_merge_request_metrics", "merge_request_id", node.id);
      const Id merger = Number(metrics, "merged_by_id");
      Add("MERGED", merger != 0 ? lake_.Find("User", merger) : at("User", "merge_user_id"), node);
      Add("CLOSED", lake_.Find("User", Number(metrics, "latest_closed_by_id")), node);
      if (node.merged && row.value("merge_commit_sha", Json()).is_string()) heads_[node] = row["merge_commit_sha"];
    }
  }

  void ReadLinks() {
    const auto at = [&](const Json& row, const char* type, const char* column) {
      return lake_.Find(type, Number(row, column));
    };
    for (const Json& row : lake_.Live("siphon_issue_links")) {
      const Maybe from = at(row, "WorkItem", "source_id"), to = at(row, "WorkItem", "target_id");
      if (!from || !to) continue;
      relations_.erase(std::minmax(from->id, to->id));
      Relate(*from, *to, row["link_type"] == 1 ? "blocks" : "relates_to");
    }
    for (const Json& row : lake_.Live("siphon_merge_requests_closing_issues")) {
      Add("CLOSES", at(row, "MergeRequest", "merge_request_id"), at(row, "WorkItem", "issue_id"), "declared");
    }
    for (const Json& row : lake_.Live("siphon_resource_state_events")) {
      const Maybe issue = at(row, "WorkItem", "issue_id");
      Add(row["state"] == 2 ? "CLOSED" : "REOPENED", at(row, "User", "user_id"), issue);
      if (row["state"] != 2 || !issue) continue;
      Add("CLOSES", at(row, "MergeRequest", "source_merge_request_id"), issue, "closed");
      if (row["source_commit"].is_string())
        Add("CLOSES", lake_.Commit(issue->place, row["source_commit"]), issue, "closed");
    }
    for (const Json& row : lake_.Live("weft_merge_request_commits")) {
      if (const Maybe request = at(row, "MergeRequest", "merge_request_id"))
        Add("ADDS_COMMIT", request, lake_.Commit(request->place, row["sha"]));
    }
    for (const Json& row : lake_.Live("siphon_approvals"))
      Add("APPROVED", at(row, "User", "user_id"), at(row, "MergeRequest", "merge_request_id"));
    for (const Json& row : lake_.Live("siphon_work_item_parent_links")) {
      Add("CONTAINS", at(row, "WorkItem", "work_item_parent_id"), at(row, "WorkItem", "work_item_id"));
    }
    for (const Json& row : lake_.Live("siphon_members")) {
      Add("MEMBER_OF", at(row, "User", "user_id"), at(row, "Project", "source_id"),
          row["access_level"] == 30 ? "developer" : "maintainer");
    }
  }

  // The spellings of eight digits or more that no longer one continues.
  [[nodiscard]] std::vector<Thing> CommitsFitting(const Thing& written) const {
    const auto continues = [](const Thing& longer, const Thing& shorter) {
      return longer.place == shorter.place && longer.sha.starts_with(shorter.sha);
    };
    std::vector<Thing> commits;
    for (const Thing& s : spellings_) {
      if (s.sha.size() >= 8 && continues(s, written) &&
          std::ranges::count_if(spellings_, [&](const Thing& other) { return continues(other, s); }) == 1) {
        commits.push_back(s);
      }
    }
    return commits;
  }

  // Empty for a spelling that fits no Commit, or several.
  [[nodiscard]] std::string Name(const Thing& thing) const {
    if (thing.type != "Commit") return thing.type + " " + std::to_string(thing.id);
    const std::vector<Thing> commits = CommitsFitting(thing);
    return commits.size() == 1 ? "Commit " + std::to_string(thing.place) + "@" + commits.front().sha : "";
  }

  [[nodiscard]] std::vector<std::string> Print() const {
    static const std::set<std::string> source_owns = {"ADDS_COMMIT", "MERGED_AT_COMMIT", "RELATED_TO", "IN_PROJECT",
                                                      "IN_GROUP"};
    std::map<std::string, std::set<std::string>> links;
    for (const auto& [node, row] : lake_.nodes()) links[lake_.PathOf(node.place) + " " + Name(node)];
    for (const Thing& spelling : spellings_) {
      if (!Name(spelling).empty()) links[lake_.PathOf(spelling.place) + " " + Name(spelling)];
    }
    for (const auto& [kind, from, to, link] : edges_) {
      if (Name(from).empty() || Name(to).empty() || Name(from) == Name(to)) continue;
      const std::string path = lake_.PathOf(source_owns.contains(kind) ? from.place : to.place);
      links[std::string(path).append(" ").append(kind).append(" " + Name(from)).append(" " + Name(to))].insert(link);
    }
    std::vector<std::string> lines;
    for (const auto& [key, types] : links) {
      std::string list;
      for (const std::string& type : types) list.append(list.empty() ? "" : ",").append(type);
      lines.push_back(std::string(key).append(list.empty() ? "" : " ").append(list));
    }
    return lines;
  }

  ModelLake lake_;
  std::vector<std::tuple<std::string, Thing, Thing, std::string>> edges_;
  std::set<Thing> spellings_;
  std::map<std::pair<Id, Id>, std::tuple<Thing, Thing, std::string>> relations_;
  std::map<std::tuple<Thing, Thing, bool>, std::string> kinships_;
  std::map<Thing, std::string> heads_;
};

}  // namespace

std::vector<std::string> ModelGraph(const World& world) { return Model(world).Lines(); }

}  // namespace weft
