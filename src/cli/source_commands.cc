#include "cli/source_commands.h"

#include <fmt/core.h>
#include <unistd.h>

#include "base/error.h"
#include "base/log.h"
#include "base/pause.h"
#include "base/text.h"
#include "base/url.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/persons_commands.h"
#include "cli/signals.h"
#include "query/status.h"
#include "sources/api/pull.h"
#include "sources/postgres/replicate.h"
#include "store/lease.h"

namespace weft {
namespace {

constexpr std::int64_t kMostConnections = 64;
constexpr std::chrono::seconds kRetryPause(2), kLongestPause(300);

// One line that rewrites itself on a terminal, and elsewhere a line now and then.
std::function<void(std::size_t, std::size_t)> ShowProgress() {
  return [began = Clock::time_point(), shown = Clock::now(), terminal = isatty(STDERR_FILENO) != 0](
             std::size_t done, std::size_t all) mutable {
    if (done == 1) began = Clock::now();
    if (done == all && terminal) std::fputs("\r\033[K", stderr);
    if (done == all || Clock::now() - shown < std::chrono::seconds(terminal ? 1 : 30)) return;
    shown = Clock::now();
    const auto left = std::chrono::duration_cast<std::chrono::seconds>((shown - began) / done * (all - done)).count();
    const std::string line = fmt::format("Fetched {} of {}; about {} left", WithCommas(done), Counted(all, "item"),
                                         left < 120 ? Counted(left, "second") : Counted(left / 60, "minute"));
    terminal ? static_cast<void>(std::fputs(("\r\033[K" + line).c_str(), stderr)) : Log(line);
  };
}

PullOptions ReadPullOptions(Session& session, const std::stop_token& stop) {
  const Settings& settings = session.settings();
  const char* from_environment = std::getenv("GITLAB_TOKEN");
  const std::string token = settings.Text("pull.token").empty() && from_environment != nullptr
                                ? from_environment
                                : settings.Text("pull.token");
  return {.url = settings.Text("pull.url"),
          .token = std::string(Trim(WithoutByteOrderMark(token))),
          .ca_file = settings.Text("pull.ca_file"),
          .paths = Fields(settings.Text("pull.paths")),
          .listing_period = settings.Seconds("pull.listing_seconds"),
          .concurrency = static_cast<std::size_t>(std::min(settings.Positive("pull.concurrency"), kMostConnections)),
          .stop = stop,
          .before_removing_demo = [&session] { ForgetDemoPersons(session); }};
}

ReplicateOptions ReadReplicateOptions(Session& session, const std::stop_token& stop) {
  const Settings& settings = session.settings();
  ReplicateOptions options{.gitlab_url = settings.Text("replicate.gitlab_url"),
                           .groups = Fields(Lower(settings.Text("replicate.groups"))),
                           .stop = stop,
                           .before_removing_demo = [&session] { ForgetDemoPersons(session); }};
  for (const auto& [name, key] : {std::pair("main", "replicate.url"), std::pair("ci", "replicate.ci_url"),
                                  std::pair("sec", "replicate.sec_url")}) {
    if (!settings.Text(key).empty()) options.urls[name] = settings.Text(key);
  }
  return options;
}

ReplicateReport ReplicateOrWarn(Session& session, const ReplicateOptions& options) try {
  return Replicate(session.Lake(), session.Graph(), options);
} catch (const Error& error) {
  Problem problem = error.problem();
  if (problem.state.empty())
    problem.state = "any slot that weft has made still holds PostgreSQL's log; --remove drops it";
  throw Error(problem);
}

void IndexAndSeed(Session& session, const IndexOptions& options) {
  IndexAndWarn(session, options);
  SeedPersons(session);
}

std::jthread Repeat(const char* doing, Clock::duration pause, const std::stop_token& stop,
                    const std::function<void()>& work) {
  return std::jthread([=] {
    Clock::duration extra{};
    do {
      const Clock::time_point began = Clock::now();
      try {
        work();
        extra = {};
      } catch (const LeaseTaken& taken) {
        Trace(taken.what());  // Another weft is doing it.
      } catch (const std::exception& error) {
        if (stop.stop_requested()) return;
        LogFailure(doing, error);
        extra = Clock::now() - began > kLongestPause
                    ? Clock::duration()
                    : std::min<Clock::duration>(2 * extra + kRetryPause, kLongestPause);
      }
    } while (Pause(stop, pause + extra));
  });
}

}  // namespace

void RunPull(Session& session, const SourceArguments& arguments) {
  const IndexOptions index = session.index_options();
  PullOptions options = ReadPullOptions(session, {});
  if (!arguments.paths.empty()) options.paths = arguments.paths;
  if (options.url.empty() || options.paths.empty()) {
    throw Error({.what = "pull needs GitLab's address, and then a group or project",
                 .fix = "write it as `weft pull https://gitlab.example.com group/project`"});
  }
  if (arguments.forget) {
    const Database graph = session.ExistingGraph();
    const std::size_t count = ForgetPulled(session.Lake(), options.paths);
    IndexAndWarn(session, index);
    return session.json()
               ? PrintJson({{"forgotten", count}})
               : Print(fmt::format("Removed {}. {}", Counted(count, "project"), Summary(MeasureGraph(graph))));
  }
  options.full = arguments.full;
  options.accept_role = arguments.accept_role;
  options.renames_confirmed = arguments.rename;
  options.progress = ShowProgress();
  session.StayLong();
  const PullReport report = Pull(session.Lake(), session.Graph(), options);
  IndexAndSeed(session, index);
  for (const std::string& problem : report.problems) Log("warning: " + problem + "; what is stored of that is kept");
  if (session.json()) {
    PrintJson({{"projects", report.projects.size()},
               {"fetched", report.fetched},
               {"removed", report.removed},
               {"requests", report.requests},
               {"lake_rows_written", report.lake_rows_written},
               {"problems", report.problems}});
  } else {
    Print(fmt::format("Pulled {} in {}: {} fetched, {} removed.\n{}", Counted(report.projects.size(), "project"),
                      Counted(report.requests, "request"), Counted(report.fetched, "item"), WithCommas(report.removed),
                      Summary(MeasureGraph(session.Graph()))));
    const std::optional<std::string> busiest =
        report.projects.empty() ? std::nullopt : BusiestItem(session.Graph(), report.projects.front());
    if (busiest) Print(fmt::format("\nTry next:\n  {} show {}\n", session.CommandLine(), ShellQuoted(*busiest)));
  }
  if (report.lost_projects == 0) return;
  throw Error({.what = Counted(report.lost_projects, "project") + " could not be pulled",
               .state = "the others are current",
               .fix = "see the warnings above"});
}

void RunReplicate(Session& session, const SourceArguments& arguments) {
  const IndexOptions index = session.index_options();
  ReplicateOptions options = ReadReplicateOptions(session, {});
  if (!options.urls.contains("main"))
    throw Error({.what = "replicate needs PostgreSQL's address", .fix = "give it, or set replicate.url"});
  options.resync = arguments.resync;
  if (arguments.remove) {
    session.RequireStore();
    StopReplicating(session.Lake(), session.Graph(), options, arguments.forget);
    return Log(arguments.forget ? "Removed the slot, and emptied the store."
                                : "Removed the slot. The lake and the graph stay as they are.");
  }
  options.once = true;
  options.replace = arguments.replace;
  session.StayLong();
  const ReplicateReport report = ReplicateOrWarn(session, options);
  const ReplicationStatus status = ReadReplicationStatus(session.Lake());
  for (const std::string& skip : status.skips) Log("warning: " + skip);
  IndexAndSeed(session, index);
  if (session.json()) {
    PrintJson({{"copied", report.copied},
               {"changes", report.changes},
               {"absent_tables", status.absent_tables},
               {"problems", status.problems}});
  } else {
    Print(fmt::format("Copied {} and followed {}. {}", Counted(report.copied, "row"), Counted(report.changes, "change"),
                      Summary(MeasureGraph(session.Graph()))));
    if (!status.absent_tables.empty() || !status.problems.empty())
      Print("This GitLab lacks some tables or columns; `weft status` lists them.\n");
  }
  Log("PostgreSQL keeps its log while weft is not running. Run this with --remove before a GitLab upgrade, and to stop "
      "for good.");
  if (!arguments.once) RunService(session);
}

std::vector<std::jthread> StartSources(Session& session, const std::stop_token& stop) {
  const Database lake = session.Lake(), graph = session.Graph();
  const PullOptions pull = ReadPullOptions(session, stop);
  const ReplicateOptions replicate = ReadReplicateOptions(session, stop);
  if (!pull.url.empty() && pull.paths.empty())
    session.settings().Reject("pull.paths", "groups or projects, with commas between");
  if (!pull.url.empty() && !replicate.urls.empty())
    session.settings().Reject("pull.url", "left out where replicate.url is set");
  if (!replicate.urls.empty() && !replicate.urls.contains("main"))
    session.settings().Reject("replicate.url", "the main database's address");
  const std::chrono::microseconds interval(session.settings().Seconds("pull.interval"));
  std::vector<std::jthread> threads;
  if (!replicate.urls.empty())
    threads.push_back(Repeat("replicating", kRetryPause, stop, [=] { Replicate(lake, graph, replicate); }));
  if (pull.url.empty()) return threads;
  threads.push_back(Repeat("pulling", interval, stop, [=] {
    for (const std::string& problem : Pull(lake, graph, pull).problems)
      LogFailure("pulling", std::runtime_error(problem));
  }));
  return threads;
}

Json SourcesJson(Session& session) {
  const ReplicationStatus replication = ReadReplicationStatus(session.Lake(), ReadReplicateOptions(session, {}).urls);
  Json pulled = Json::array(), slots = Json::array();
  for (const auto& [path, at, problem] : ReadPullStatus(session.Lake()))
    pulled.push_back({{"path", path}, {"pulled_at", TimeJson(at)}, {"problem", problem}});
  for (const auto& [database, slot, bytes, measured_at, saved_at] : replication.slots) {
    slots.push_back({{"database", database},
                     {"slot", slot},
                     {"retained_bytes", bytes},
                     {"measured_at", TimeJson(measured_at)},
                     {"replicated_at", TimeJson(saved_at)}});
  }
  return {{"pulled", pulled},
          {"slots", slots},
          {"absent_tables", replication.absent_tables},
          {"problems", replication.problems}};
}

std::string SourcesText(const Json& sources) {
  const auto time = [](const Json& value) { return value.is_null() ? "never" : value.get<std::string>(); };
  std::vector<std::vector<std::string>> pulled, slots, gaps;
  for (const Json& project : sources["pulled"])
    pulled.push_back({project["path"], time(project["pulled_at"]), project["problem"]});
  for (const Json& slot : sources["slots"]) {
    const std::int64_t bytes = slot["retained_bytes"];
    slots.push_back({slot["database"], time(slot["replicated_at"]), slot["slot"],
                     bytes < 0 ? "is gone"
                               : fmt::format("retains {} MiB of WAL, as of {}", WithCommas(bytes >> 20),
                                             time(slot["measured_at"]))});
  }
  for (const Json& problem : sources["problems"]) gaps.push_back({problem.get<std::string>()});
  if (!sources["absent_tables"].empty()) gaps.push_back({"absent: " + Join(sources["absent_tables"])});
  const auto section = [](const char* heading, const auto& rows) {
    return rows.empty() ? "" : fmt::format("\n{}\n{}", heading, Columned(rows));
  };
  return section("Pulled", pulled) + section("Replicated", slots) +
         section("Not in PostgreSQL, or not replicated", gaps);
}

}  // namespace weft
