// weft run: the roles of a service, in one process.

#include <fmt/core.h>

#include <set>
#include <thread>

#include "base/error.h"
#include "base/log.h"
#include "base/metrics.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/signals.h"
#include "cli/source_commands.h"
#include "cli/web_front.h"
#include "dispatch/jetstream.h"
#include "dispatch/service.h"
#include "http/persons_routes.h"
#include "http/probes.h"
#include "index/schema_version.h"
#include "persons/seed.h"

namespace weft {
namespace {

constexpr int kUsualPort = 8480;
constexpr std::int64_t kMostSlots = 256;

std::set<std::string> ReadRoles(const Settings& settings) {
  std::set<std::string> roles;
  for (const std::string_view role : Split(settings.Text("run.role"), ',')) roles.insert(Lower(Trim(role)));
  if (roles.count("dispatcher") + roles.count("worker") + roles.count("web") != roles.size()) {
    settings.Reject("run.role", "any of dispatcher, worker and web, with commas between");
  }
  if (settings.Text("nats.url").empty() && roles.contains("dispatcher") != roles.contains("worker")) {
    throw Error(
        {.what = "a dispatcher and a worker in different processes need NATS", .fix = "give --nats, or both roles"});
  }
  return roles;
}

// Only a refusal stops the start. A server that is down may come up.
std::unique_ptr<Queue> OpenQueue(const Settings& settings) {
  const auto text = [&](const char* key) { return settings.Text(std::string("nats.") + key); };
  if (text("url").empty()) return OpenLocalQueue();
  if (text("consumer_name").find_first_of(" \t\r\n.*>/\\") != std::string::npos)
    settings.Reject("nats.consumer_name", "letters, digits and hyphens");
  std::unique_ptr<Queue> queue = OpenJetStream(
      {text("url"), text("user"), text("password"), text("token"), text("credentials_file"), text("ca_file"),
       text("cert_file"), text("key_file"), text("consumer_name"), settings.Positive("nats.stream_replicas")});
  try {
    queue->Check();
  } catch (const Error& error) {
    if (!error.problem().may_pass) throw;
    LogFailure("starting", error);
  }
  return queue;
}

// Returns the address. With none given, several processes can start on one host.
std::string Listen(HttpServer& server, const Settings& settings) {
  const std::string& given = settings.Text("run.listen");
  if (given.empty()) {
    const int port = server.Start("127.0.0.1", kUsualPort);
    return fmt::format("127.0.0.1:{}", port != 0 ? port : server.Start("127.0.0.1", 0));
  }
  const std::size_t colon = given.rfind(':');
  const std::string host = colon == std::string::npos || colon == 0 ? "127.0.0.1" : given.substr(0, colon);
  const std::int64_t wanted = ParseInteger(given.substr(colon + 1)).value_or(-1);
  if (wanted < 0 || wanted > UINT16_MAX) settings.Reject("run.listen", "HOST:PORT, as in 127.0.0.1:8480");
  const int port =
      server.Start(host.starts_with('[') ? host.substr(1, host.size() - 2) : host, static_cast<int>(wanted));
  if (port != 0) return fmt::format("{}:{}", host, port);
  throw Error({.what = "cannot listen on " + given,
               .cause = "the port is in use or reserved, or the address is not this machine's",
               .fix = "give --listen another; port 0 takes any free one"});
}

void RequireMigrated(const Database& graph) {
  if (RequireKnownSchema(graph, Ontology::Builtin()).current) return;
  throw Error(
      {.what = "the graph is not at this weft's schema version", .fix = "start a dispatcher, or run `weft migrate`"});
}

}  // namespace

void RunService(Session& session) {
  const Settings& settings = session.settings();
  const std::set<std::string> roles = ReadRoles(settings);
  const IndexOptions index = session.index_options();
  const Periods periods{settings.Seconds("run.audit_seconds"), settings.Seconds("run.cleanup_seconds")};
  const std::chrono::microseconds interval(settings.Seconds("run.interval"));
  const std::stop_token stop = StopOnSignal();
  EnableMetrics();
  const bool indexes = roles.contains("dispatcher") || roles.contains("worker");
  const std::unique_ptr<Queue> queue = indexes ? OpenQueue(settings) : OpenLocalQueue();
  session.StayLong();
  const Identity identity = session.Persons(stop);
  TokenChecker tokens({settings.Text("auth.issuer"), settings.Text("auth.audience"), settings.Text("auth.jwks_file"),
                       settings.Text("auth.ca_file")});
  Service service{session.Lake(),
                  session.Graph(),
                  *queue,
                  index,
                  periods,
                  interval,
                  std::min(settings.Positive("run.concurrency"), kMostSlots),
                  settings.Positive("nats.max_attempts")};
  if (settings.Flag("persons.auto_seed")) service.upkeep = [&] { SeedIfNeeded(identity); };

  WebFront web(session, identity, tokens);
  HttpServer server;
  if (roles.contains("web")) web.AddTo(server);
  if (roles.contains("web")) AddPersonsRoutes(server, identity, tokens);
  std::map<std::string, std::function<void()>> checks = {{"graph", [&] { RequireMigrated(service.graph); }},
                                                         {"lake", [&] { std::ignore = service.lake.TableNames(); }},
                                                         {"queue", [&] { queue->Check(); }}};
  if (!identity.log.url.empty()) checks["mariadb"] = [&] { Connect(identity.log); };
  AddProbes(server, checks);
  const std::string address = Listen(server, settings);
  Log(fmt::format("Running as {}, at http://{}", Join({roles.begin(), roles.end()}), address));
  if (roles.contains("web")) web.Announce(address);
  std::vector<std::jthread> threads =
      roles.contains("dispatcher") ? StartSources(session, stop) : std::vector<std::jthread>();
  if (roles.contains("dispatcher")) threads.emplace_back([&] { RunDispatcher(service, stop); });
  if (roles.contains("worker")) threads.emplace_back([&] { RunWorker(service, stop); });
  while (Pause(stop, std::chrono::hours(1))) continue;
  Log("Stopping once the work under way has ended.");
}

}  // namespace weft
