// One run of the program: its settings, and the stores that they name.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/settings.h"
#include "index/options.h"
#include "persons/identity.h"
#include "store/embedded_store.h"
#include "store/paused_merges.h"

namespace weft {

class Session {
 public:
  // `flags` maps setting keys to what the command line gave.
  Session(const std::map<std::string, std::string>& flags, bool json);

  [[nodiscard]] bool json() const { return json_; }
  [[nodiscard]] IndexOptions index_options() const;

  [[nodiscard]] const Settings& settings() const { return settings_; }
  // For a command that runs until stopped: it shares the embedded store, and starts even while a server is down.
  void StayLong() { stay_ = Stay::kLong; }

  // These open a store on first use.
  Database Lake();
  Database Graph();
  Identity Persons(std::stop_token stop = {});
  // Throws where there is no graph, and creates no store.
  Database ExistingGraph();
  // The same for a command that only reads, and so should not pay for an embedded engine's merges.
  Database GraphToRead();
  [[nodiscard]] bool HasStore() const;
  void RequireStore() const;
  [[nodiscard]] bool keeps_all_in_folder() const {
    return settings_.Text("clickhouse.url").empty() && settings_.Text("mariadb.url").empty();
  }
  [[nodiscard]] bool has_own_lake_server() const { return !settings_.Text("lake.url").empty(); }

  // How to run weft on the same store again, without any password.
  [[nodiscard]] std::string CommandLine() const;

 private:
  std::unique_ptr<Store> OpenServer(const std::string& section) const;
  Store& MainStore();

  std::map<std::string, std::string> flags_;
  bool json_;
  Settings settings_;
  Stay stay_ = Stay::kShort;
  std::unique_ptr<Store> main_, lake_;
  std::unique_ptr<PausedMerges> paused_merges_;
};

}  // namespace weft
