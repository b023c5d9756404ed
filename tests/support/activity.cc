#include "support/activity.h"

#include <fmt/core.h>

#include "base/text.h"

namespace weft {
namespace {

constexpr int kNoteIds = 40;
constexpr int kRowIds = 4;

const std::vector<std::string>& LinkTables() {
  static const std::vector<std::string> tables = {"siphon_issue_links",
                                                  "siphon_merge_requests_closing_issues",
                                                  "siphon_resource_state_events",
                                                  "siphon_merge_request_metrics",
                                                  "siphon_approvals",
                                                  "siphon_work_item_parent_links",
                                                  "siphon_members"};
  return tables;
}

}  // namespace

Activity::Activity(World& world, std::uint64_t seed, std::string tag)
    : world_(world), random_(seed), tag_(std::move(tag)) {
  for (const char* place : {"a~/api~", "a~/web~", "b~/api~", "a~/sub~/api~", "api~/"}) world_.Set(Pick({place}));
}

std::string Activity::Pick(const Texts& choices) {
  return ReplaceAll(choices[Below(static_cast<int>(choices.size()))], "~", tag_);
}

std::string Activity::Issue() {
  return (Below(6) == 0 ? Pick({"a~&", "a~/sub~&", "api~&"}) : Project() + "#").append(Digit());
}

std::string Activity::Request() { return Project().append("!").append(Digit()); }

std::string Activity::Path() {
  return Below(2) == 0
             ? ""
             : Pick({"api~", "web~", "sub~", "a~", "a~/api~", "A~/Web~", "b~/api~", "a~/sub~/api~", "b~/new~"});
}

std::string Activity::IssueRef() { return Path().append(Pick({"#1", "#2", "#1", "#2", "&1", "&2"})); }

std::string Activity::AnyRef() {
  const std::string path = Path();
  return Pick({IssueRef(), path + "!" + Digit(), path + (path.empty() ? "" : "@") + Pick({Sha(), FullSha()})});
}

void Activity::Step(bool may_move) {
  const int roll = Below(may_move ? 100 : 93);
  if (roll < 40) return Note();
  if (roll < 60) return SetItem();
  if (roll < 76) return LinkRow();
  if (roll < 84) return RemoveRow();
  if (roll < 88) return world_.Delete(Below(3) == 0 ? User() : Item());
  if (roll < 93) return world_.Set(User());
  Move();
}

void Activity::Note() {
  const std::vector<Texts> forms = {
      {"cross_reference", Item(), "mentioned in " + AnyRef()},
      {"cross_reference", Item(), "mentioned in " + AnyRef()},
      {"cross_reference", Join({Project(), FullSha()}, "@"), "mentioned in " + AnyRef()},
      {"commit", Request(), "added 2 commits\n\n<ul><li>" + Join({Sha(), Sha()}, " - a</li><li>") + " - b</li></ul>"},
      {"relate", Issue(), Pick({"marked as related to ", "marked this issue as blocking "}).append(IssueRef())},
      {"relate", Issue(), "marked this issue as blocked by " + Join({IssueRef(), IssueRef()}, " and ")},
      {"unrelate", Issue(), "removed the relation with " + IssueRef()},
      {"relate_to_parent", Issue(), "added " + IssueRef() + " as parent item"},
      {"unrelate_from_parent", Issue(), "removed parent item " + IssueRef()},
      {"epic_issue_moved", Issue(), "moved issue " + Join({IssueRef(), Path()}, " to epic ") + "&1"},
      {"closed", Item(), Pick({"closed", "closed via " + AnyRef()})},
      {"merged", Request(), "merged"},
      {"merge", Request(),
       Pick({"enabled an automatic merge when the build for " + Sha() + " succeeds", "canceled the automatic merge"})},
  };
  const Id id = world_.base() + 1 + Below(kNoteIds);
  // A note never moves to another item, so an id that comes again keeps its place. A commit gets only mentions.
  const Texts* form = &forms[Below(static_cast<int>(forms.size()))];
  const std::string& on = noteables_.emplace(id, (*form)[1]).first->second;
  if (on.find('@') != std::string::npos) form = &forms.front();
  Json note = {{"id", id},     {"on", on},     {"body", (*form)[2]},
               {"at", Time()}, {"by", User()}, {"system", Below(10) != 0}};
  if (Below(2) == 0) note["action"] = Below(10) == 0 ? Pick({"title", "novel", "moved"}) : form->front();
  if (Below(10) == 0) note["traversal_path"] = "0/";
  world_.Note(note);
}

void Activity::SetItem() {
  const bool is_issue = Below(2) == 0;
  Json row = is_issue ? Json{{"closed_by_id", Maybe(User())}}
                      : Json{{"merge_user_id", Maybe(User())},
                             {"state_id", 1 + 2 * Below(2)},
                             {"merge_commit_sha", Maybe(FullSha())}};
  row.update({{"author_id", Maybe(User())}, {"created_at", Time()}});
  if (Below(10) == 0) row["traversal_path"] = "0/";
  world_.Set(is_issue ? Issue() : Request(), row);
}

// An id that comes again points its row at other ends.
void Activity::LinkRow() {
  const std::vector<Json> rows = {
      {{"source_id", Issue()}, {"target_id", Issue()}, {"link_type", Below(2)}},
      {{"merge_request_id", Request()}, {"issue_id", Issue()}},
      {{"issue_id", Issue()},
       {"user_id", User()},
       {"state", 2 + 3 * Below(2)},
       {"source_commit", Maybe(FullSha())},
       {"source_merge_request_id", Maybe(Request())}},
      {{"merge_request_id", Request()},
       {"merged_by_id", Maybe(User())},
       {"latest_closed_by_id", Maybe(User())},
       {"merged_at", Time()}},
      {{"merge_request_id", Request()}, {"user_id", User()}},
      {{"work_item_id", Issue()}, {"work_item_parent_id", Issue()}},
      {{"source_type", "Project"}, {"source_id", Project()}, {"user_id", User()}, {"access_level", 30 + 10 * Below(2)}},
  };
  const int choice = Below(static_cast<int>(rows.size()) + 1);
  if (choice == std::ssize(rows)) {
    return world_.Put(
        "weft_merge_request_commits",
        {{"merge_request_id", Request()}, {"sha", FullSha()}, {"title", Digit()}, {"_siphon_deleted", Below(3) == 0}});
  }
  Json row = rows[choice];
  row.update({{"id", world_.base() + Below(kRowIds)}, {"created_at", Time()}});
  world_.Put(LinkTables()[choice], row);
}

void Activity::RemoveRow() {
  const bool of_notes = Below(2) == 0;
  const std::string table =
      of_notes ? Pick({"siphon_notes", "siphon_notes", "siphon_system_note_metadata"}) : Pick(LinkTables());
  const Id id = world_.base() + (of_notes ? 1 + Below(kNoteIds) : Below(kRowIds));
  Below(2) == 0 ? world_.Erase(table, id) : world_.Remove(table, id);
}

void Activity::Move() {
  const int roll = Below(10);
  const bool redirect = Below(3) != 0;
  const std::string at = Below(2) == 0 ? Time() : "";
  if (roll == 0) return world_.Delete(Project());
  if (roll == 1) return world_.Set(Project());
  const std::string name = roll < 4 ? Pick({"a~/", "b~/", "api~/"}) : roll == 4 ? Pick({"a~/sub~/"}) : Project();
  if (roll < 4) return world_.Enable(name, Below(3) != 0);
  const std::string to = roll == 4 ? Pick({"a~/sub~", "b~/sub~", "a~/part~"})
                                   : Pick({"a~/api~", "a~/web~", "b~/api~", "b~/new~", "api~/web~"});
  world_.Move(name, to, redirect, at);
}

}  // namespace weft
