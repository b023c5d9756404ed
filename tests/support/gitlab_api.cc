#include "support/gitlab_api.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/url.h"

namespace weft {
namespace {

using Json = GitLabModel::Json;

constexpr std::size_t kPage = 5;

Micros TimeOf(const std::string& text) { return ParseTime(text).value_or(0); }

Json Listed(const std::map<Id, Json>& things, Id project, const HttpRequest& request) {
  std::vector<Json> list;
  const Micros before = TimeOf(request.Query("updated_before"));
  for (const auto& [id, thing] : things) {
    const Micros at = TimeOf(thing["updated_at"]);
    const bool in_window = at >= TimeOf(request.Query("updated_after")) && (before == 0 || at <= before);
    if (thing["project_id"] == project && in_window &&
        (thing.value("source", "") == "parent_pipeline") == request.query.contains("source"))
      list.push_back(thing);
  }
  std::ranges::sort(list, std::greater(),
                    [](const Json& thing) { return std::pair(TimeOf(thing["updated_at"]), thing["id"].get<Id>()); });
  return list;
}

}  // namespace

GitLabApi::GitLabApi(GitLabModel& model) : model_(model) {
  server_.Get("/root/api/v4(/.*)", [this](const HttpRequest& request) { return Answer(request); });
  url_ = fmt::format("http://127.0.0.1:{}/root", server_.Start("127.0.0.1", 0));
}

Json GitLabApi::Project(Id id) const {
  return {{"id", id},
          {"path_with_namespace", model_.projects.at(id)},
          {"namespace", {{"id", 5}}},
          {"runners_token", "SECRET"}};
}

Json GitLabApi::LinksOf(const Json& issue) const {
  Json list = Json::array();
  for (const Json& link : model_.links) {
    const bool forward = link["source_id"] == issue["id"];
    if (!forward && link["target_id"] != issue["id"]) continue;
    list.emplace_back(model_.things.at("issues").at(link[forward ? "target_id" : "source_id"]))["link_type"] =
        link["link_type"] == 0 ? "relates_to"
        : forward              ? "blocks"
                               : "is_blocked_by";
  }
  return list;
}

// Null for 404.
Json GitLabApi::Find(const std::string& path, const HttpRequest& request) const {
  if (path == "/user") return GitLabModel::User(1);
  const std::vector<std::string_view> parts = Split(path, '/');
  Json list = Json::array();
  for (const auto& [id, full_path] : model_.projects) {
    if (path == fmt::format("/groups/{}/projects", ParentPath(full_path))) list.push_back(Project(id));
    if (path != "/projects/" + full_path && path != fmt::format("/projects/{}", id)) continue;
    Json project = Project(id);
    project["permissions"] = {{"group_access", {{"access_level", role}}}};
    return project;
  }
  const Id project = ParseInteger(parts.at(2)).value_or(0);
  if (!list.empty() || parts.size() < 4 || !model_.projects.contains(project)) return list.empty() ? Json() : list;
  const std::string kind(parts[3]);
  for (int user = 1; kind == "members" && user <= 3; ++user)
    list.emplace_back(GitLabModel::User(user))["access_level"] = 30;
  if (kind == "labels") list.push_back({{"id", project}, {"name", label}, {"is_project_label", true}});
  if (kind == "milestones") list.push_back({{"id", project}, {"iid", 1}, {"title", "v1"}, {"project_id", project}});
  if (kind == "environments") list.push_back({{"id", project}, {"name", "production"}});
  if (!model_.things.contains(kind)) return list;
  if (parts.size() == 4) return Listed(model_.things.at(kind), project, request);
  for (const auto& [id, thing] : model_.things.at(kind)) {
    if (thing["project_id"] != project || thing[thing.contains("title") ? "iid" : "id"].dump() != parts[4]) continue;
    if (parts.size() == 5) return thing;
    if (parts[5] == "jobs" && request.Query("include_retried") != "true") return Json::array({thing["_jobs"].back()});
    return parts[5] == "links" ? LinksOf(thing) : thing.at("_" + std::string(parts[5]));
  }
  return nullptr;
}

// Its links name another host, as behind a proxy.
HttpResponse GitLabApi::Answer(const HttpRequest& request) {
  const std::lock_guard lock(mutex);
  if (request.Header("private-token") != kToken) return {401};
  if (const std::optional<HttpResponse> instead = hook ? hook(request.captures[0], request) : std::nullopt)
    return *instead;
  Json body = Find(request.captures[0], request);
  HttpResponse response{
      .status = body.is_null() ? 404 : 200,
      .headers = {{"Date", fmt::format("{:%a, %d %b %Y %T} GMT", fmt::gmtime(model_.now / kSecond))}}};
  if (body.is_array()) {
    const std::size_t page = ParseInteger(request.Query("page")).value_or(1), total = body.size();
    Json entries = Json::array();
    for (std::size_t i = (page - 1) * kPage; i < std::min(page * kPage, total); ++i) {
      if (!body[i].contains("_hidden")) entries.push_back(body[i]);
    }
    std::string query = fmt::format("page={}", page + 1);
    for (const auto& [name, value] : request.query)
      query += name == "page" ? "" : "&" + name + "=" + PercentEncoded(value);
    if (page * kPage < total)
      response.headers["Link"] = fmt::format(
          R"(<http://elsewhere.invalid/?page=1>; rel="first", <http://elsewhere.invalid/?{}>; rel="next")", query);
    response.headers["X-Total"] = std::to_string(total);
    body = entries;
  }
  response.body = body.dump();
  return response;
}

}  // namespace weft
