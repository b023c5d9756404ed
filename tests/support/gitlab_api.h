// A model's REST API on loopback, below a relative root, with pages of five.
#pragma once

#include <mutex>

#include "http/server.h"
#include "support/gitlab_model.h"

namespace weft {

class GitLabApi {
 public:
  static constexpr const char* kToken = "glpat-made-up";
  // Runs before each request, with its path after /api/v4. It may change the model, or answer instead.
  using Hook = std::function<std::optional<HttpResponse>(const std::string& path, const HttpRequest&)>;

  explicit GitLabApi(GitLabModel& model);

  [[nodiscard]] const std::string& url() const { return url_; }

  std::mutex mutex;  // Held while it answers.
  Hook hook;
  int role = 30;
  std::string label = "bug";

 private:
  using Json = GitLabModel::Json;

  HttpResponse Answer(const HttpRequest& request);
  [[nodiscard]] Json Find(const std::string& path, const HttpRequest& request) const;
  [[nodiscard]] Json Project(Id id) const;
  [[nodiscard]] Json LinksOf(const Json& issue) const;

  GitLabModel& model_;
  std::string url_;
  HttpServer server_;
};

}  // namespace weft
