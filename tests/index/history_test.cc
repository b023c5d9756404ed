// Random histories: after any changes, an incremental pass must leave what a rebuild from nothing gives.
// HISTORY_SEEDS=first,count runs others.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "base/text.h"
#include "index/indexer.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {
namespace {

using Json = World::Json;

// Draws from so few names that references often meet, collide and miss.
class Activity {
 public:
  Activity(World& world, std::uint64_t seed) : world_(world), random_(seed) {
    for (const std::string& project : projects_) world_.Set(project);
  }

  void Step() {
    const int roll = Below(100);
    if (roll < 42) return Note();
    if (roll < 62) return SetItem();
    if (roll < 78) return LinkRow();
    if (roll < 86) return RemoveRow();
    if (roll < 90) return world_.Delete(Below(3) == 0 ? User() : Item());
    if (roll < 95) return world_.Set(User());
    if (roll < 98) return Move();
    Below(2) == 0 ? world_.Delete(Pick(projects_)) : world_.Set(Pick(projects_));
  }

 private:
  int Below(int limit) { return static_cast<int>(random_() % limit); }
  std::string Pick(const Lines& choices) { return choices[Below(static_cast<int>(choices.size()))]; }
  std::string Number() { return std::to_string(1 + Below(2)); }
  std::string User() { return "@u" + Number(); }
  std::string Issue() {
    return Below(6) == 0 ? Pick({"a&", "a/sub&", "api&"}) + Number() : Pick(projects_) + "#" + Number();
  }
  std::string Request() { return Pick(projects_) + "!" + Number(); }
  std::string Item() { return Below(2) == 0 ? Issue() : Request(); }
  std::string Time() { return fmt::format("2024-01-0{} 00:00:00", 1 + Below(5)); }
  std::string Path() {
    return Below(2) == 0 ? "" : Pick({"api", "web", "sub", "a", "a/api", "A/Web", "b/api", "a/sub/api", "b/new"});
  }
  std::string Sha() {
    return Pick({"abcdef1", "abcdef12", "abcdef13", "abcdef120", "abcdef1201", "abcdef1202", "12345678"});
  }
  std::string FullSha() {
    return Pick({"abcdef1201", "abcdef1202", "abcdef1300", "1234567890"}) + std::string(30, '0');
  }
  std::string CommitRef() {
    const std::string path = Path();
    return path + (path.empty() ? "" : "@") + (Below(2) == 0 ? Sha() : FullSha());
  }
  std::string IssueRef() { return Path() + Pick({"#", "#", "#", "&"}) + Number(); }
  std::string AnyRef() { return Pick({IssueRef(), Path() + "!" + Number(), CommitRef()}); }
  Json Maybe(const std::string& value) { return Below(3) == 0 ? Json() : Json(value); }

  void Note() {
    const std::vector<Lines> forms = {
        {"cross_reference", Item(), "mentioned in " + AnyRef()},
        {"cross_reference", Item(), "mentioned in " + AnyRef()},
        {"cross_reference", Pick(projects_) + "@" + FullSha(), "mentioned in " + AnyRef()},
        {"commit", Request(), fmt::format("added 2 commits\n\n<ul><li>{} - a</li><li>{} - b</li></ul>", Sha(), Sha())},
        {"relate", Issue(), Pick({"marked as related to ", "marked this issue as blocking "}) + IssueRef()},
        {"relate", Issue(), "marked this issue as blocked by " + IssueRef() + " and " + IssueRef()},
        {"unrelate", Issue(), "removed the relation with " + IssueRef()},
        {"relate_to_parent", Issue(), "added " + IssueRef() + " as parent item"},
        {"unrelate_from_parent", Issue(), "removed parent item " + IssueRef()},
        {"epic_issue_moved", Issue(), "moved issue " + IssueRef() + " to epic " + Path() + "&1"},
        {"closed", Item(), Pick({"closed", "closed via " + AnyRef()})},
        {"merged", Request(), "merged"},
        {"merge", Request(),
         Pick(
             {"enabled an automatic merge when the build for " + Sha() + " succeeds", "canceled the automatic merge"})},
    };
    const Lines& form = forms[Below(static_cast<int>(forms.size()))];
    // A note never moves to another item, so an id that comes again keeps its place.
    const int id = 1 + Below(40);
    Json note = {{"id", id},        {"on", noteables_.emplace(id, form[1]).first->second},
                 {"body", form[2]}, {"at", Time()},
                 {"by", User()},    {"system", Below(10) != 0}};
    if (Below(2) == 0) note["action"] = Below(10) == 0 ? Pick({"title", "novel", "moved"}) : form[0];
    world_.Note(note);
  }

  void SetItem() {
    if (Below(2) == 0) {
      return world_.Set(Issue(),
                        {{"author_id", Maybe(User())}, {"closed_by_id", Maybe(User())}, {"created_at", Time()}});
    }
    world_.Set(Request(), {{"author_id", Maybe(User())},
                           {"merge_user_id", Maybe(User())},
                           {"state_id", 1 + 2 * Below(2)},
                           {"merge_commit_sha", Below(2) == 0 ? Json() : Json(FullSha())},
                           {"created_at", Time()}});
  }

  // Ids are not reused here, as GitLab does not point a link row at two new ends.
  void LinkRow() {
    const std::vector<std::pair<const char*, Json>> rows = {
        {"siphon_issue_links", {{"source_id", Issue()}, {"target_id", Issue()}, {"link_type", Below(2)}}},
        {"siphon_merge_requests_closing_issues", {{"merge_request_id", Request()}, {"issue_id", Issue()}}},
        {"siphon_resource_state_events",
         {{"issue_id", Issue()},
          {"user_id", User()},
          {"state", 2 + 3 * Below(2)},
          {"source_commit", Maybe(FullSha())},
          {"source_merge_request_id", Maybe(Request())}}},
        {"siphon_merge_request_metrics",
         {{"merge_request_id", Request()},
          {"merged_by_id", Maybe(User())},
          {"latest_closed_by_id", Maybe(User())},
          {"merged_at", Time()}}},
        {"siphon_approvals", {{"merge_request_id", Request()}, {"user_id", User()}}},
        {"siphon_work_item_parent_links", {{"work_item_id", Issue()}, {"work_item_parent_id", Issue()}}},
        {"siphon_members",
         {{"source_type", "Project"},
          {"source_id", Pick(projects_)},
          {"user_id", User()},
          {"access_level", 30 + 10 * Below(2)}}},
    };
    const int choice = Below(static_cast<int>(rows.size()) + 1);
    if (choice == std::ssize(rows)) {
      return world_.Put("weft_merge_request_commits", {{"merge_request_id", Request()},
                                                       {"sha", FullSha()},
                                                       {"title", Number()},
                                                       {"_siphon_deleted", Below(3) == 0}});
    }
    auto [table, row] = rows[choice];
    row.update({{"id", link_tables_.size()}, {"created_at", Time()}});
    link_tables_.emplace_back(table);
    world_.Put(table, row);
  }

  void RemoveRow() {
    if (Below(2) == 0 || link_tables_.empty()) {
      return world_.Remove(Pick({"siphon_notes", "siphon_notes", "siphon_system_note_metadata"}), 1 + Below(40));
    }
    const int id = Below(static_cast<int>(link_tables_.size()));
    world_.Remove(link_tables_[id], id);
  }

  void Move() {
    if (Below(4) == 0) return world_.Move("a/sub/", Pick({"a/sub", "b/sub", "a/part"}), Below(3) != 0);
    world_.Move(Pick(projects_), Pick({"a/api", "a/web", "b/api", "b/new", "api/web"}), Below(3) != 0,
                Below(2) == 0 ? Time() : "");
  }

  World& world_;
  std::mt19937_64 random_;
  Lines projects_ = {"a/api", "a/web", "b/api", "a/sub/api"};
  std::map<int, std::string> noteables_;
  Lines link_tables_;
};

std::string Lacking(const Lines& rows, const Lines& others) {
  Lines lacking;
  std::ranges::set_difference(rows, others, std::back_inserter(lacking));
  return Join(lacking, "\n");
}

void RunHistory(std::int64_t seed) {
  SCOPED_TRACE(fmt::format("HISTORY_SEEDS={},1", seed));
  Store& store = StoreOf(seed % 2 == 0 ? Backend::kEmbedded : Backend::kServer);
  const TempDatabase lake(store), graph(store);
  World world(lake);
  Activity activity(world, seed);
  IndexOptions options{.overlap = 0};
  // Small batches make owners meet each other as witnesses.
  if (seed % 3 == 0) options.notes = {.batch_size = 150, .partitions = 2, .lookup_batch_size = 7};
  for (const int changes : {120, 1, 4, 2, 12, 3}) {
    for (int i = 0; i < changes; ++i) activity.Step();
    world.Flush();
    Index(lake, graph, options);
    const TempDatabase rebuilt(store);
    Index(lake, rebuilt, {});
    const Lines got = GraphRows(graph), wanted = GraphRows(rebuilt);
    ASSERT_TRUE(got == wanted) << "missing:\n" << Lacking(wanted, got) << "\nextra:\n" << Lacking(got, wanted);
  }
  EXPECT_GT(Query(graph, "SELECT DISTINCT relationship_kind FROM gl_edge").size(), 4U);
}

TEST(History, IncrementalPassesEqualARebuild) {
  const char* given = std::getenv("HISTORY_SEEDS");
  const std::vector<std::string_view> range = Split(given == nullptr ? "1,12" : given, ',');
  const std::int64_t first = ParseInteger(range.front()).value_or(1), count = ParseInteger(range.back()).value_or(1);
  for (std::int64_t seed = first; seed < first + count; ++seed) RunHistory(seed);
}

}  // namespace
}  // namespace weft
