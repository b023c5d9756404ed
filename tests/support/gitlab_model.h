// A small made-up GitLab with a random history, which can be read as exports, as an API and as PostgreSQL's rows.
#pragma once

#include <random>

#include "base/time.h"
#include "store/store.h"
#include "support/exports.h"

namespace weft {

// Things are held as the API prints them, with their children under keys that start with `_`.
class GitLabModel {
 public:
  using Json = nlohmann::json;
  using Tables = std::map<std::string, std::vector<Json>>;

  explicit GitLabModel(unsigned seed) : random_(seed) {}

  Json& OpenIssue(Id project);
  Json& OpenMergeRequest(Id project);
  // Like GitLab, it moves the item's updated_at at most once a minute.
  void AddNote(Json& item, const std::string& body, bool system);
  void RunPipeline(Id project, bool child = false);
  void DoSomething();
  void Wait(Micros time = kHour) { now += time; }

  [[nodiscard]] std::string Now() const { return FormatTime(now, true); }
  [[nodiscard]] static Json User(Id id);
  [[nodiscard]] std::unique_ptr<Export> AsExport(Id project) const;
  [[nodiscard]] Tables AsRows() const;

  Micros now = ParseTime("2026-03-01").value_or(0);
  std::map<Id, std::string> projects = {{11, "shop/api"}, {12, "shop/web"}};
  // By endpoint, then id.
  std::map<std::string, std::map<Id, Json>> things = {
      {"issues", {}}, {"merge_requests", {}}, {"pipelines", {}}, {"deployments", {}}};
  std::vector<Json> links;

 private:
  Json& Create(const std::string& kind, Id project, const Json& fields);
  Json* Any(const std::string& kind);
  std::string Reference(const Json& item) const;
  std::string Sha();
  void SetState(Json& item, const std::string& state, const Json& cause = nullptr);
  void Link(Json& a, Json& b);
  void Merge(Json& request);
  Id Below(Id limit) { return static_cast<Id>(random_() % limit); }

  std::mt19937_64 random_;
  Id last_id_ = 1000;
  std::map<std::pair<std::string, Id>, Id> iids_;
};

// Nodes and edges by name, so that sources with different ids compare. It leaves out lines that match `except`.
std::vector<std::string> NamedGraph(const Database& graph, const std::string& except = "^$");

}  // namespace weft
