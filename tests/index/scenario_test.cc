// Runs tests/scenarios/*.yaml; docs/development.md gives the format. After each step a pass must give exactly the
// expected edges, and the same rows as a rebuild from nothing.

#include <yaml-cpp/yaml.h>

#include <filesystem>

#include "base/text.h"
#include "index/indexer.h"
#include "ontology/ontology.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {
namespace {

using Json = World::Json;
using testing::UnorderedElementsAreArray;

constexpr const char* kNoteKinds = "MENTIONS ADDS_COMMIT RELATED_TO CLOSES CLOSED MERGED REOPENED MERGED_AT_COMMIT";

// Quoted text stays text.
Json ToJson(const YAML::Node& node) {
  if (node.IsNull()) return nullptr;
  if (node.IsScalar()) {
    const Json typed = node.Tag() == "?" ? Json::parse(node.Scalar(), nullptr, false) : Json();
    return typed.is_number_integer() || typed.is_boolean() ? typed : Json(node.Scalar());
  }
  Json json = node.IsMap() ? Json::object() : Json::array();
  for (const auto& child : node) {
    if (node.IsMap()) {
      json[child.first.Scalar()] = ToJson(child.second);
    } else {
      json.push_back(ToJson(child));
    }
  }
  return json;
}

struct Scenario {
  Json text;
  Backend backend;
};

void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.text.at("name").get<std::string>(); }

// The stores take turns, since each scenario is as slow as several passes.
std::vector<Scenario> LoadScenarios() {
  std::set<std::filesystem::path> files;
  for (const auto& file : std::filesystem::directory_iterator(InCheckout("tests/scenarios"))) files.insert(file);
  std::vector<Scenario> scenarios;
  for (const auto& file : files) {
    for (const YAML::Node& text : YAML::LoadFile(file)) {
      scenarios.push_back({ToJson(text), scenarios.size() % 2 == 0 ? Backend::kEmbedded : Backend::kServer});
    }
  }
  return scenarios;
}

class ScenarioTest : public testing::TestWithParam<Scenario> {
 protected:
  void Change(const Json& step) {
    for (const auto& [key, value] : step.items()) {
      static const std::set<std::string> known = {"add",    "set",        "move",    "notes",   "rows",
                                                  "delete", "remove",     "enable",  "disable", "settings",
                                                  "edges",  "unresolved", "commits", "sql",     "nodes"};
      ASSERT_TRUE(known.contains(key)) << "unknown key " << key;
    }
    const auto each = [&](const char* key) { return step.value(key, Json::array()); };
    const auto entries = [&](const char* key) { return step.value(key, std::map<std::string, Json>()); };
    for (const Json& move : each("move"))
      world_.Move(move["name"], move["to"], move.value("redirect", true), move.value("at", ""));
    for (const Json& name : each("add")) world_.Set(name);
    for (const auto& [name, columns] : entries("set")) world_.Set(name, columns);
    for (const Json& note : each("notes")) world_.Note(note);
    for (const auto& [table, rows] : entries("rows")) {
      for (const Json& row : rows) world_.Put(table, row);
    }
    for (const Json& name : each("delete")) world_.Delete(name);
    for (const auto& [table, keys] : entries("remove")) {
      for (const Json& key : keys) world_.Remove(table, key);
    }
    for (const Json& group : each("enable")) world_.Enable(group, true);
    for (const Json& group : each("disable")) world_.Enable(group, false);
    world_.Flush();
    if (!step.contains("settings")) return;
    const Json& settings = step["settings"];
    const std::string mode = settings.value("mode", "auto");
    options_.notes = {.enabled = settings.value("enabled", true),
                      .mode = mode == "auto"   ? NoteMode::kAuto
                              : mode == "body" ? NoteMode::kBody
                                               : NoteMode::kMetadata,
                      .actions_off = settings.value("actions_off", std::set<std::string>())};
  }

  std::string NameOf(std::string_view type, std::string_view id) {
    if (type != "Commit") return world_.NameOf(std::string(type), std::stoll(std::string(id)));
    const auto found = commits_.find(std::string(id));
    return found == commits_.end() ? "a commit that is gone" : found->second;
  }

  // Each row of `select`, split into its columns.
  Lines Describe(const std::string& select,
                 const std::function<std::string(const std::vector<std::string_view>&)>& say) {
    Lines lines;
    for (const std::string& row : Query(graph_, select)) lines.emplace_back(Trim(say(Split(row, '\t'))));
    return lines;
  }

  void Check(const Json& step, const std::string& kinds) {
    commits_.clear();
    const Lines commits = Describe("SELECT id, project_id, sha FROM gl_commit", [&](const auto& c) {
      return commits_[std::string(c[0])] = NameOf("Project", c[1]).append("@").append(c[2]);
    });
    if (step.contains("commits")) {
      EXPECT_THAT(commits, UnorderedElementsAreArray(step["commits"].get<Lines>()));
    }
    const Lines edges = Describe(
        "SELECT source_kind, source_id, relationship_kind, target_kind, target_id, arrayStringConcat(link_types, ' ') "
        "FROM gl_edge WHERE has(splitByChar(' ', '" +
            kinds + "'), relationship_kind)",
        [&](const auto& c) {
          return Join({NameOf(c[0], c[1]), std::string(c[2]), NameOf(c[3], c[4]), std::string(c[5])}, " ");
        });
    EXPECT_THAT(edges, UnorderedElementsAreArray(step.at("edges").get<Lines>()));
    const Lines unresolved = Describe(
        "SELECT owner_kind, owner_id, reference, reason FROM unresolved_references",
        [&](const auto& c) { return Join({NameOf(c[0], c[1]) + ":", std::string(c[2]), std::string(c[3])}, " "); });
    EXPECT_THAT(unresolved, UnorderedElementsAreArray(step.value("unresolved", Lines())));
    for (const auto& [type, rows] : step.value("nodes", std::map<std::string, Json>())) {
      std::vector<Json> stored;
      for (const std::string& row :
           Query(graph_, "SELECT * EXCEPT (_version, _deleted) FROM " + Ontology::Builtin().Node(type).table.name +
                             " FORMAT JSONEachRow")) {
        stored.push_back(Json::parse(row));
      }
      EXPECT_EQ(Json::diff(rows, stored), Json::array()) << type;
    }
    for (const auto& [select, rows] : step.value("sql", std::map<std::string, Lines>())) {
      EXPECT_THAT(Describe(select, [](const auto& c) { return Join({c.begin(), c.end()}, " "); }),
                  UnorderedElementsAreArray(rows))
          << select;
    }
  }

  Store& store_ = StoreOf(GetParam().backend);
  TempDatabase lake_{store_}, graph_{store_};
  World world_{lake_};
  // With no overlap a pass sees only its own step's changes, so it cannot be right by rereading old ones.
  IndexOptions options_{.overlap = 0};
  std::map<std::string, std::string> commits_;
};

TEST_P(ScenarioTest, Holds) {
  const Json& scenario = GetParam().text;
  int number = 0;
  bool frozen = false;
  for (const Json& step : scenario.at("steps")) {
    SCOPED_TRACE("step " + std::to_string(++number));
    Change(step);
    Index(lake_, graph_, options_);
    Check(step, scenario.value("kinds", kNoteKinds));
    // A frozen namespace keeps rows that a rebuild does not make.
    frozen = (frozen || (number > 1 && step.contains("disable"))) && !step.contains("enable");
    if (number == 1 || frozen) continue;
    const TempDatabase rebuilt(store_);
    Index(lake_, rebuilt, options_);
    EXPECT_EQ(GraphRows(graph_), GraphRows(rebuilt));
  }
  EXPECT_GT(number, 0);
}

// The type of a name in an expected edge, which takes one word or, as in "job 1", two.
std::string TypeOfName(const std::string& word) {
  if (word.starts_with('@')) return "user";
  if (word.find('@') != std::string::npos) return "commit";
  if (word.find('!') != std::string::npos) return "mergerequest";
  if (word.find_first_of("#&") != std::string::npos) return "workitem";
  return word.ends_with('/') ? "group" : word.find('/') != std::string::npos ? "project" : word;
}

TEST(Scenarios, CoverEveryNodeTypeAndEveryVariantOfEdge) {
  std::set<std::string> covered;
  for (const Scenario& scenario : LoadScenarios()) {
    for (const Json& step : scenario.text.at("steps")) {
      for (const auto& [type, rows] : step.value("nodes", std::map<std::string, Json>())) covered.insert(type);
      for (const std::string& edge : step.at("edges").get<Lines>()) {
        const std::vector<std::string_view> words = Split(edge, ' ');
        const std::size_t kind = ParseInteger(words.at(1)) ? 2 : 1;
        covered.insert(Join({TypeOfName(std::string(words[0])), std::string(words.at(kind)),
                             TypeOfName(std::string(words.at(kind + 1)))},
                            " "));
      }
    }
  }
  for (const NodeType& type : Ontology::Builtin().nodes()) EXPECT_TRUE(covered.contains(type.name)) << type.name;
  for (const EdgeType& type : Ontology::Builtin().edges()) {
    const std::string variant = Join({Lower(type.from->name), type.kind, Lower(type.to->name)}, " ");
    EXPECT_TRUE(covered.contains(variant)) << variant;
  }
}

INSTANTIATE_TEST_SUITE_P(File, ScenarioTest, testing::ValuesIn(LoadScenarios()), [](const auto& info) {
  std::string name = info.param.text.at("name");
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
});

}  // namespace
}  // namespace weft
