#include "support/declared_activity.h"

#include <algorithm>
#include <regex>

#include "ontology/definition.h"

namespace weft {
namespace {

// So few that rows mostly find what they name.
constexpr int kIds = 3;

bool Has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

}  // namespace

DeclaredActivity::DeclaredActivity(World& world, const Ontology& ontology, std::uint64_t seed, std::string tag)
    : world_(world), random_(seed), tag_(std::move(tag)) {
  std::set<std::string> tables;
  for (const NodeType& node : ontology.nodes()) {
    Learn(node.where);
    for (const Side& side : node.sides) Learn(side.where);
  }
  for (const Pipeline& pipeline : ontology.pipelines()) {
    tables.merge(SourcesOf(pipeline));
    for (const EdgeRule* rule : pipeline.rules) {
      Learn(rule->where);
      for (const Side& join : rule->joins) {
        for (const Side::Match& match : join.matches) Learn(match.value);
      }
    }
  }
  tables_.assign(tables.begin(), tables.end());
  for (const std::string& place : {"a" + tag_ + "/api", "a" + tag_ + "/sub/web", "b" + tag_ + "/api"})
    world_.Set(place);
  for (const std::string& table : tables_) {
    for (int number = 0; number < kIds; ++number) Write(GetLakeTable(table), KeyOf(GetLakeTable(table), number), true);
  }
}

// Each quoted text goes with the last column named before it.
void DeclaredActivity::Learn(const std::string& expression) {
  static const std::regex token("'([^']*)'|(?:[a-z]+__)?([a-z_]+)\\b(?!\\()");
  std::string column;
  for (std::sregex_iterator at(expression.begin(), expression.end(), token), end; at != end; ++at) {
    if ((*at)[2].matched) column = at->str(2);
    if ((*at)[1].matched && std::ranges::count(texts_[column], at->str(1)) == 0) texts_[column].push_back(at->str(1));
  }
}

// Beside an id, the rest of a key names a partition, which stays the same.
World::Json DeclaredActivity::KeyOf(const LakeTable& table, int number) {
  Json key = Json::array({world_.base() + 1 + number});
  for (std::size_t i = 1; i < table.key.size(); ++i) {
    key.push_back(table.key.front() == "id" ? Json(1) : ValueOf(table, *table.FindColumn(table.key[i])));
  }
  return key;
}

// The first choice is the likeliest, so that conditions on several columns are often met.
World::Json DeclaredActivity::ValueOf(const LakeTable& table, const ColumnSpec& column) {
  const std::string &name = column.name, &type = column.type;
  const auto favouring_first = [&](std::size_t choices) {
    return Below(2) == 0 ? 0 : Below(static_cast<int>(choices));
  };
  if (Has(type, "Nullable") && Below(name.ends_with("_at") ? 2 : 6) == 0) return nullptr;
  if (Has(type, "Array")) return Json::array();
  if (Has(type, "Bool")) return Below(4) == 0;
  if (Has(type, "UUID")) return "00000000-0000-0000-0000-00000000000" + std::to_string(Below(2));
  if (Has(type, "Date")) return "2024-01-0" + std::to_string(1 + Below(5)) + (Has(type, "Time") ? " 00:00:00" : "");
  if (const auto names = table.enums.find(name); names != table.enums.end()) {
    return Below(12) == 0 ? 100 : std::next(names->second.begin(), favouring_first(names->second.size()))->first;
  }
  if (!Has(type, "String")) return (name.ends_with("_id") ? world_.base() + 1 : 0) + Below(kIds);
  if (Has(name, "sha") || Has(name, "commit"))
    return std::string(8, "abc"[Below(3)]) + std::string(32, "01"[Below(9) / 8]);
  const std::vector<std::string>& texts = texts_[name];
  return texts.empty() || Below(12) == 0 ? std::string(1, "ab"[favouring_first(2)])
                                         : texts[favouring_first(texts.size())];
}

void DeclaredActivity::Write(const LakeTable& table, const Json& key, bool whole) {
  Json row = Json::object();
  for (const ColumnSpec& column : table.columns) {
    if (column.name != "traversal_path" && (whole || Below(4) == 0)) row[column.name] = ValueOf(table, column);
  }
  for (std::size_t i = 0; i < key.size(); ++i) row[table.key[i]] = key[i];
  world_.Put(table.name, row);
}

void DeclaredActivity::Step(bool may_move) {
  const int roll = Below(may_move ? 100 : 96);
  if (roll >= 98) return world_.Enable((Below(2) == 0 ? "a" : "b") + tag_ + "/", Below(3) != 0);
  if (roll >= 96) return world_.Move("a" + tag_ + "/api", (Below(2) == 0 ? "a" : "b") + tag_ + "/moved", true);
  const LakeTable& table = GetLakeTable(tables_[Below(static_cast<int>(tables_.size()))]);
  const Json key = KeyOf(table, Below(kIds));
  roll < 25 ? world_.Erase(table.name, key) : Write(table, key, roll < 60);
}

}  // namespace weft
