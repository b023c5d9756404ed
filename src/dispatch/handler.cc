#include "dispatch/handler.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/text.h"
#include "dispatch/metered_store.h"
#include "index/cleanup.h"
#include "index/indexer.h"

namespace weft {
namespace {

using Kind = Request::Kind;

// An action is text from the lake, and each distinct one would stay in memory for good.
std::string BoundedLabel(const std::string& action) {
  constexpr std::size_t kMostActions = 100, kLongest = 60;
  static std::mutex mutex;
  static std::set<std::string> seen;
  const std::lock_guard lock(mutex);
  const bool plain = action.size() <= kLongest &&
                     action.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  if (plain && seen.size() < kMostActions) seen.insert(action);
  return seen.contains(action) ? action : "(other)";
}

void Report(const IndexReport& report, const Request& request) {
  for (const auto& [action, count] : report.drift.unknown_actions)
    kUnknownActions.Add({{"action", BoundedLabel(action)}}, count);
  for (const auto& [action, count] : report.drift.unknown_wordings) {
    kPipelineErrors.Add({{"entity", std::string(kSystemNote)}, {"error_kind", "parse_failure"}}, count);
  }
  for (const Id root : report.purged) Log(fmt::format("Purged the namespace {}, which is no longer enabled.", root));
  for (const auto& [pipeline, rows] : report.rows_written) {
    if (request.kind == Kind::kAudit) kAuditedRows.Add({{"entity", pipeline}}, rows);
  }
}

bool RunPipeline(const Service& service, const Request& request, const std::string& pipeline) {
  const Timer timer(kHandlerDuration, {{"handler", "entity." + Lower(pipeline)}});
  const Clock::time_point start = Clock::now();
  IndexOptions options = service.index;
  options.role = Role::kWorker;
  options.only = {pipeline};
  options.root = request.root;
  options.part = request.part;
  if (request.kind == Kind::kAudit) options.depth = Depth::kAudit;
  MeteredStore lake(service.lake.store, pipeline);
  try {
    const IndexReport report = Index({lake, service.lake.name}, service.graph, options);
    Report(report, request);
    // A pass that outlasted a cycle has had that cycle's request refused.
    return request.part ? report.unfinished : report.found_changes && Clock::now() - start > service.interval;
  } catch (const Error& error) {
    if (error.problem().kind != ErrorKind::kBusy)
      kPipelineErrors.Add({{"entity", pipeline}, {"error_kind", "run_failure"}});
    throw;
  }
}

}  // namespace

bool Handle(const Service& service, const Request& request, const std::stop_token& stop) {
  if (request.kind == Kind::kCleanup) {
    // First, so that a cleanup that fails is not tried in every cycle.
    RecordCleanup(service.graph);
    Cleanup(service.graph);
  } else if (request.kind == Kind::kWholePass) {
    IndexOptions options = service.index;
    options.role = Role::kSteward;
    Report(Index(service.lake, service.graph, options), request);
  }
  bool more = false;
  std::vector<std::function<void()>> runs;
  for (const std::string& pipeline : request.pipelines) {
    runs.emplace_back([&] {
      if (!stop.stop_requested()) more |= RunPipeline(service, request, pipeline);
    });
  }
  RunTogether(runs, 1);
  return more;
}

}  // namespace weft
