#include "http/probes.h"

#include <chrono>
#include <future>
#include <nlohmann/json.hpp>

#include "base/log.h"
#include "base/metrics.h"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::chrono::seconds kLongestCheck(2);

// A check that hangs counts as failed, and is not started again until it ends.
class Readiness {
 public:
  explicit Readiness(std::map<std::string, std::function<void()>> checks) : checks_(std::move(checks)) {}

  std::vector<std::string> Unhealthy() {
    std::vector<std::string> unhealthy;
    const auto deadline = Clock::now() + kLongestCheck;
    for (const auto& [name, healthy] : Start()) {
      if (healthy.wait_until(deadline) != std::future_status::ready || !healthy.get()) unhealthy.push_back(name);
    }
    return unhealthy;
  }

 private:
  std::map<std::string, std::shared_future<bool>> Start() {
    const std::lock_guard lock(mutex_);
    for (const auto& check : checks_) {
      std::shared_future<bool>& running = running_[check.first];
      if (running.valid() && running.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
      running = std::async(std::launch::async, [&check] {
        try {
          check.second();
          return true;
        } catch (const std::exception& error) {
          LogFailure("checking " + check.first, error);
          return false;
        }
      });
    }
    return running_;
  }

  std::map<std::string, std::function<void()>> checks_;
  std::mutex mutex_;
  std::map<std::string, std::shared_future<bool>> running_;
};

}  // namespace

void AddProbes(HttpServer& server, std::map<std::string, std::function<void()>> checks) {
  server.Get("/live", [](const HttpRequest&) {
    return HttpResponse{.body = Json{{"status", "ok"}, {"version", WEFT_VERSION}}.dump()};
  });
  server.Get("/ready", [readiness = std::make_shared<Readiness>(std::move(checks))](const HttpRequest&) {
    const std::vector<std::string> unhealthy = readiness->Unhealthy();
    const Json body = {{"status", unhealthy.empty() ? "ok" : "unhealthy"},
                       {"version", WEFT_VERSION},
                       {"unhealthy_components", unhealthy}};
    return HttpResponse{.status = unhealthy.empty() ? 200 : 503, .body = body.dump()};
  });
  server.Get("/metrics", [](const HttpRequest&) {
    return HttpResponse{.type = "text/plain; version=0.0.4", .body = MetricsText()};
  });
}

}  // namespace weft
