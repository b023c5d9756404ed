#include "cli/session.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "base/url.h"
#include "index/schema_version.h"
#include "notes/actions.h"
#include "ontology/ontology.h"
#include "query/limits.h"
#include "query/nodes.h"
#include "store/data_folder.h"
#include "store/http_store.h"

namespace weft {
namespace {

constexpr const char* kBatchSize = "handlers.entity-handler.batch_size_overrides.";
constexpr const char* kPartitions = "handlers.entity-handler.partition_overrides.";
constexpr const char* kLookupBatchSize = "handlers.entity-handler.system_notes_resolve_lookup_batch_size";

std::string SwitchOf(const KnownAction& action) { return "system_notes.actions." + std::string(action.name); }

std::map<std::string, std::string> Defaults() {
  const IndexOptions index;
  const PersonsOptions persons;
  std::map<std::string, std::string> defaults = {
      {"config", ""},
      {"data", ".weft"},
      {"lake_db", "lake"},
      {"graph_db", "graph"},
      {"identity_db", "identity"},
      {"persons.auto_seed", "true"},
      {"persons.roster_source_type", persons.roster_source_type},
      {"persons.sync_deadline_seconds", std::to_string(persons.sync_deadline / kSecond)},
      {"persons.seed_deadline_seconds", std::to_string(persons.seed_deadline / kSecond)},
      {"persons.journal_days", std::to_string(persons.journal_retention / kDay)},
      {"answers.gitlab_url", ""},
      {"answers.reports", ""},
      {"answers.seconds", std::to_string(Limits().time / kSecond)},
      {"answers.memory_mib", std::to_string(Limits().memory_mib)},
      {"answers.rows", std::to_string(Limits().rows)},
      {"run.token", ""},
      {"run.hosts", ""},
      {"auth.audience", "internal-services"},
      {"log_format", "text"},
      {"run.role", "dispatcher,worker,web"},
      {"run.listen", ""},
      {"run.interval", "10"},
      {"run.concurrency", "3"},
      {"run.audit_seconds", std::to_string(kDay / kSecond)},
      {"run.cleanup_seconds", std::to_string(kDay / kSecond)},
      {"pull.interval", "60"},
      {"pull.listing_seconds", std::to_string(kDay / kSecond)},
      {"pull.concurrency", "8"},
      {"nats.max_attempts", "1"},
      {"nats.stream_replicas", "1"},
      {"system_notes.enabled", "true"},
      {"system_notes.mode", "auto"},
      {"overlap_seconds", std::to_string(index.overlap / kSecond)},
      {"namespace_grace_days", std::to_string(index.grace / kDay)},
      {kLookupBatchSize, std::to_string(index.notes.lookup_batch_size)},
  };
  for (const char* section : {"clickhouse", "lake"}) {
    for (const char* key : {"url", "user", "password", "ca_file"}) defaults[fmt::format("{}.{}", section, key)] = "";
  }
  for (const char* key :
       {"url", "user", "password", "token", "credentials_file", "ca_file", "cert_file", "key_file", "consumer_name"}) {
    defaults[fmt::format("nats.{}", key)] = "";
  }
  for (const char* key : {"mariadb.url", "mariadb.password", "mariadb.ca_file", "persons.tenant_default_id",
                          "persons.bootstrap_admin_person_id", "auth.issuer", "auth.jwks_file", "auth.ca_file"}) {
    defaults[key] = "";
  }
  for (const char* key : {"pull.url", "pull.paths", "pull.token", "pull.ca_file", "replicate.url", "replicate.ci_url",
                          "replicate.sec_url", "replicate.gitlab_url", "replicate.groups"}) {
    defaults[key] = "";
  }
  for (const KnownAction& action : KnownActions()) defaults[SwitchOf(action)] = "true";
  for (const Pipeline& pipeline : Ontology::Builtin().pipelines()) {
    defaults[kBatchSize + pipeline.name] = std::to_string(Paging().batch_size);
    defaults[kPartitions + pipeline.name] = std::to_string(Paging().partitions);
  }
  return defaults;
}

std::string FlagOf(const std::string& key) {
  if (key == "pull.token_file") return "--token-file";
  return "--" + ReplaceAll(key.starts_with("run.") ? key.substr(4) : key.substr(0, key.find('.')), "_", "-");
}

}  // namespace

Session::Session(const std::map<std::string, std::string>& flags, bool json)
    : flags_(flags), json_(json), settings_(Defaults()) {
  const auto read_environment_and_flags = [&] {
    settings_.ReadEnvironment(environ);
    for (const auto& [key, value] : flags) settings_.Set(key, value, "the option " + FlagOf(key));
  };
  read_environment_and_flags();
  if (const std::string file = settings_.Text("config"); !file.empty()) {
    settings_.ReadFile(file);
    read_environment_and_flags();
  }
  if (settings_.Choice("log_format", {"text", "json"}) == 1) EnableJsonLogs();
  // No shell expands a path in a file.
  if (const char* home = std::getenv("HOME"); home != nullptr && settings_.Text("data").starts_with("~/")) {
    settings_.Set("data", home + settings_.Text("data").substr(1), "the setting data");
  }
  if (flags.contains("data")) {
    for (const char* server : {"clickhouse.url", "lake.url"}) settings_.Set(server, "", "the option --data");
  }
  for (const char* key : {"data", "lake_db", "graph_db", "identity_db"}) {
    if (settings_.Text(key).empty()) settings_.Reject(key, "a name");
  }
  if (settings_.Text("lake.url").empty() && settings_.Text("lake_db") == settings_.Text("graph_db")) {
    settings_.Reject("graph_db", "another database than the lake's");
  }
  if (settings_.Text("identity_db") == settings_.Text("graph_db"))
    settings_.Reject("identity_db", "another database than the graph's");
}

IndexOptions Session::index_options() const {
  IndexOptions options{.overlap = settings_.Seconds("overlap_seconds"),
                       .grace = std::min(settings_.Positive("namespace_grace_days"), kMostDays) * kDay};
  if (options.overlap < IndexOptions().overlap) settings_.Reject("overlap_seconds", "120 or more");
  options.notes = {.enabled = settings_.Flag("system_notes.enabled"),
                   .mode = static_cast<NoteMode>(settings_.Choice("system_notes.mode", {"auto", "metadata", "body"})),
                   .lookup_batch_size = settings_.Positive(kLookupBatchSize)};
  for (const KnownAction& action : KnownActions()) {
    if (!settings_.Flag(SwitchOf(action))) options.notes.actions_off.emplace(action.name);
  }
  for (const Pipeline& pipeline : Ontology::Builtin().pipelines()) {
    options.paging[pipeline.name] = {settings_.Positive(kBatchSize + pipeline.name),
                                     settings_.Positive(kPartitions + pipeline.name)};
  }
  return options;
}

// Null if the section names no server.
std::unique_ptr<Store> Session::OpenServer(const std::string& section) const {
  const auto text = [&](const char* key) { return settings_.Text(section + "." + key); };
  return text("url").empty() ? nullptr : OpenHttpStore({text("url"), text("user"), text("password"), text("ca_file")});
}

Store& Session::MainStore() {
  if (main_) return *main_;
  main_ = OpenServer("clickhouse");
  if (!main_) main_ = OpenEmbeddedStore(settings_.Text("data"), stay_);
  try {
    RequireKnownSchema(Graph(), Ontology::Builtin());
  } catch (const Error& error) {
    if (stay_ == Stay::kShort || !error.problem().may_pass) throw;
  }
  return *main_;
}

Database Session::Lake() {
  if (!lake_) lake_ = OpenServer("lake");
  return {lake_ ? *lake_ : MainStore(), settings_.Text("lake_db")};
}

Database Session::Graph() { return {MainStore(), settings_.Text("graph_db")}; }

Identity Session::Persons(std::stop_token stop) {
  const auto text = [&](const char* key) { return settings_.Text(key); };
  const PersonsOptions options{text("persons.tenant_default_id"),
                               text("persons.bootstrap_admin_person_id"),
                               text("persons.roster_source_type"),
                               settings_.Seconds("persons.sync_deadline_seconds"),
                               settings_.Seconds("persons.seed_deadline_seconds"),
                               std::min(settings_.Positive("persons.journal_days"), kMostDays) * kDay};
  return {{text("mariadb.url"), text("mariadb.password"), text("mariadb.ca_file"), text("data")},
          {MainStore(), text("identity_db")},
          Lake(),
          Graph(),
          options,
          std::move(stop)};
}

bool Session::HasStore() const {
  return !settings_.Text("clickhouse.url").empty() || DataFolder::Exists(settings_.Text("data"));
}

void Session::RequireStore() const {
  if (HasStore()) return;
  throw Error({.what = "there is no store at " + settings_.Text("data"),
               .fix = "run `weft import FILE` or `weft demo` first, or name a store with --data or --clickhouse"});
}

Database Session::ExistingGraph() {
  RequireStore();
  RequireGraph(Graph());
  return Graph();
}

Database Session::GraphToRead() {
  const Database graph = ExistingGraph();
  if (!paused_merges_) paused_merges_ = std::make_unique<PausedMerges>(graph.store);
  return graph;
}

std::string Session::CommandLine() const {
  std::string line = ShellQuoted(program_invocation_name);
  for (const auto& [key, value] : flags_) {
    if (key != "data" && key != "clickhouse.url" && key != "config" && !key.ends_with("_db")) continue;
    const std::optional<Url> url = key == "clickhouse.url" ? ParseUrl(value) : std::nullopt;
    line += " " + FlagOf(key) + " " + ShellQuoted(url ? url->origin + url->path : value);
  }
  return line;
}

}  // namespace weft
