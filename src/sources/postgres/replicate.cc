#include "sources/postgres/replicate.h"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "sources/addresses.h"
#include "sources/postgres/follower.h"
#include "sources/postgres/preflight.h"
#include "sources/publish.h"
#include "store/lease.h"

namespace weft {
namespace {

constexpr auto kDatabases = std::to_array<const char*>({"main", "ci", "sec"});
constexpr std::chrono::milliseconds kLongestBatch(500);
// How often an idle slot is advanced, and the catalogue is read.
constexpr std::chrono::seconds kUpkeep(5);
constexpr int kPollMilliseconds = 50;

using Followers = std::vector<std::unique_ptr<Follower>>;

// Every table exists in each of GitLab's databases, and is current in only one.
Followers Connect(const Database& lake, const ReplicateOptions& options, Ledger& ledger, Derived& derived) {
  Followers followers;
  for (const std::string name : kDatabases) {
    if (!options.urls.contains(name) && !ledger[name].slot.empty()) {
      throw Error(
          {.what = fmt::format("the {} database was replicated apart, and is not given now", name),
           .fix = fmt::format("give --{}; if it is now part of the main one, first run with it and --remove", name),
           .kind = ErrorKind::kRefused});
    }
    std::vector<const LakeTable*> tables = ReplicatedTables();
    std::erase_if(tables, [&](const LakeTable* table) {
      return (options.urls.contains(DatabaseOf(*table)) ? DatabaseOf(*table) : "main") != name;
    });
    if (options.urls.contains(name))
      followers.push_back(std::make_unique<Follower>(name, options.urls.at(name), tables, lake, ledger, derived));
  }
  return followers;
}

// Other sources make ids of their own, so nothing of theirs can stay.
void TakeOver(const Database& lake, const Database& graph, const ReplicateOptions& options) {
  const Lease turn(lake, kPullLease), lease(lake);
  std::string url = options.gitlab_url.empty() ? "" : InstanceUrl(options.gitlab_url);
  if (Ledger(lake).entries().empty()) {
    const Registry registry(lake);
    registry.RequireOwnGraph(graph);
    if (!registry.empty() && !options.replace) {
      throw Error({.what = "the store holds imported or pulled projects",
                   .cause = "a project comes from one source at a time",
                   .fix = "repeat with --replace, which empties the store first, or use another store",
                   .kind = ErrorKind::kRefused});
    }
    if (registry.holds_demo() && options.before_removing_demo) options.before_removing_demo();
    if (registry.holds_demo() || !registry.empty()) EmptyLakeAndGraph(lake, graph);
    if (url.empty()) url = registry.url();
  }
  LakeWriter rows(lake);
  rows.Add("weft_instance", {{"id", 1}, {"url", url}});
  if (!url.empty()) rows.Replace("weft_instance", "true");
}

class Replicator {
 public:
  Replicator(const Database& lake, const ReplicateOptions& options, const Lease& lease)
      : options_(options),
        lease_(lease),
        ledger_(lake),
        derived_(lake, ledger_, options.groups),
        followers_(Connect(lake, options, ledger_, derived_)) {}

  // Returns true if a table changed its shape, and so must be copied again.
  bool Run(bool resync, ReplicateReport& report) {
    for (const auto& follower : followers_) report.copied += follower->Prepare(resync, options_.stop);
    derived_.Update();
    for (const std::string& name : derived_.UnknownGroups())
      Log("warning: GitLab has no top-level group " + name +
          "; check --groups, since a group that it leaves out is disabled");
    for (const auto& follower : followers_) follower->StartStream();
    bool reshaped = false;
    Clock::time_point saved = Clock::now(), kept = saved;
    while (!reshaped && !options_.stop.stop_requested() &&
           !(options_.once && std::ranges::all_of(followers_, &Follower::caught_up))) {
      bool busy = false;
      for (const auto& follower : followers_) busy = follower->Read() || busy;
      if (!busy) Wait();
      const bool upkeep = Clock::now() - kept > kUpkeep;
      if (upkeep) reshaped = std::ranges::any_of(followers_, &Follower::SchemaChanged);
      if (upkeep ||
          (Clock::now() - saved > kLongestBatch && !busy && std::ranges::any_of(followers_, &Follower::has_changes))) {
        Commit();
        saved = Clock::now();
        if (upkeep) kept = saved;
      } else if (std::ranges::any_of(followers_, &Follower::full)) {
        Flush();
      }
    }
    Commit();
    for (const auto& follower : followers_) report.changes += follower->changes();
    return reshaped;
  }

 private:
  void Wait() {
    std::vector<pollfd> sockets;
    for (const auto& follower : followers_) sockets.push_back({follower->socket(), POLLIN});
    if (poll(sockets.data(), sockets.size(), kPollMilliseconds) > 0) return;
    for (const auto& follower : followers_) follower->Prod();
  }

  void Flush() {
    lease_.Confirm();
    for (const auto& follower : followers_) follower->Flush();
  }

  // PostgreSQL is told a position only when the lake has everything before it, and has recorded that.
  void Commit() {
    Flush();
    if (std::ranges::any_of(followers_, &Follower::has_changes)) derived_.Update();
    for (const auto& follower : followers_) follower->Record();
    ledger_.Save();
    for (const auto& follower : followers_) follower->Confirm();
  }

  const ReplicateOptions& options_;
  const Lease& lease_;
  Ledger ledger_;
  Derived derived_;
  Followers followers_;
};

}  // namespace

ReplicateReport Replicate(const Database& lake, const Database& graph, const ReplicateOptions& options) {
  const Lease turn(lake, "+replicate");
  // Before anything is emptied.
  std::set<std::string> sources;
  for (const auto& [name, url] : options.urls) {
    Postgres postgres(url, false);
    if (!sources.insert(SourceOf(postgres)).second)
      throw Error({.what = "one database is given twice",
                   .fix = "give --ci and --sec only where they are databases of their own"});
    RequireReplicable(postgres);
    RequireGitLab(postgres, name);
  }
  TakeOver(lake, graph, options);
  ReplicateReport report;
  for (bool resync = options.resync; Replicator(lake, options, turn).Run(resync, report); resync = false)
    Log("GitLab's tables changed; copying those again.");
  return report;
}

void StopReplicating(const Database& lake, const Database& graph, const ReplicateOptions& options, bool forget) {
  const Lease turn(lake, "+replicate");
  Ledger ledger(lake);
  if (ledger.entries().empty())
    throw Error(
        {.what = "this store has never replicated", .fix = "name the one that has, with --data or --clickhouse"});
  for (const std::string name : kDatabases) {
    if (ledger[name].slot.empty()) continue;
    if (!options.urls.contains(name))
      throw Error({.what = "the " + name + " database has a slot too", .fix = "give --" + name});
    Postgres postgres(options.urls.at(name), false);
    if (SourceOf(postgres) != ledger[name].source && !options.resync) {
      throw Error({.what = "the slot " + ledger[name].slot + " is in another database than the one given",
                   .fix = "give that one, or if it no longer exists, add --resync",
                   .kind = ErrorKind::kRefused});
    }
    DropSlot(postgres, ledger[name].slot);
    ledger[name] = {};
    ledger.Save();
    try {
      const std::string others = postgres.Text(
          "SELECT count(*) FROM pg_replication_slots WHERE database = current_database() AND slot_name ~ '^weft_' AND "
          "NOT temporary");
      if (others == "0") postgres.Run(fmt::format("DROP PUBLICATION IF EXISTS {}", kPublication));
    } catch (const Error& error) {
      Log(fmt::format("warning: {}; as its owner, run DROP PUBLICATION {}", error.problem().cause, kPublication));
    }
  }
  if (forget) EmptyLakeAndGraph(lake, graph);
}

ReplicationStatus ReadReplicationStatus(const Database& lake, const std::map<std::string, std::string>& urls) {
  ReplicationStatus status;
  const Ledger ledger(lake);
  for (const auto& [name, entry] : ledger.entries()) {
    // It is stored as "table: problem".
    const std::string table = entry.problem.substr(0, entry.problem.find(':'));
    if (entry.problem == table + ": " + kAbsent) {
      status.absent_tables.push_back(table);
    } else if (!entry.problem.empty()) {
      status.problems.push_back(entry.problem);
      if (entry.problem.starts_with(table + ": " + kSkipped)) status.skips.push_back(entry.problem);
    }
    if (std::ranges::count(kDatabases, name) == 0 || entry.slot.empty()) continue;
    SlotStatus& slot =
        status.slots.emplace_back(SlotStatus{name, entry.slot, entry.retained_bytes, entry.saved_at, entry.saved_at});
    try {
      if (!urls.contains(name)) continue;
      Postgres postgres(urls.at(name), false);
      slot.retained_bytes = RetainedBytes(postgres, entry.slot);
      slot.measured_at = WallClock();
    } catch (const Error& error) {
      LogFailure("measuring the slot", error);
    }
  }
  return status;
}

}  // namespace weft
