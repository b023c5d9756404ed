// GitLab's REST API: the token, redirects, rate limits, retries and pages.
#pragma once

#include <atomic>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/http_client.h"
#include "base/pause.h"
#include "base/time.h"

namespace weft {

// GitLab answered 403 or 404. It says 404 for what the token may not see, too.
struct Denied {
  long status = 0;
};

// Thread-safe. A path starts after /api/v4. Anything but Denied throws Error.
class GitLab {
 public:
  using Value = nlohmann::json;

  // `url` is the instance's, with any relative root.
  GitLab(std::string url, const std::string& token, const std::string& ca_file, std::stop_token stop);

  Value Get(const std::string& path, const std::string& query = "");
  // Every entry. It starts again if the list changed under it.
  std::vector<Value> List(const std::string& path, const std::string& query = "");
  // Newest first, perhaps with repeats. A `since` of 0 is none.
  void ListUpdated(const std::string& path, const std::string& query, Micros since,
                   const std::function<void(const Value&)>& visit);

  [[nodiscard]] const std::string& url() const { return url_; }
  // By GitLab's clock, no later than its first answer.
  [[nodiscard]] Micros began() const { return began_; }
  [[nodiscard]] std::uint64_t requests() const { return requests_; }

 private:
  struct Page {
    Value body;
    std::string next;  // The query of the next page.
    std::string total;
  };

  HttpAnswer Send(const std::string& url);
  Page Fetch(const std::string& path, const std::string& query, bool is_list);
  void HoldBack(const HttpAnswer& answer);

  const std::string url_;
  std::vector<std::string> headers_;
  HttpClient client_;
  const std::stop_token stop_;
  const Clock::time_point opened_ = Clock::now();
  std::atomic<Micros> began_ = 0;
  std::atomic<std::uint64_t> requests_ = 0;
  std::atomic<Clock::time_point> quiet_until_;  // For every thread, since the limit is the token's.
};

// The value under those keys; null if any is missing.
const GitLab::Value& At(const GitLab::Value& object, const char* key, const char* inner = nullptr);
// 0, or empty, for a value of another type.
std::int64_t NumberOf(const GitLab::Value& value);
std::string TextOf(const GitLab::Value& value);
inline Micros TimeOf(const GitLab::Value& value) { return ParseTime(TextOf(value)).value_or(0); }

}  // namespace weft
