#include "support/postgres_server.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "sources/postgres/connection.h"

namespace weft {
namespace {

// PostgreSQL refuses to run as root.
std::vector<std::string> Unprivileged(std::vector<std::string> words) {
  if (geteuid() == 0)
    words.insert(words.begin(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--pdeathsig=KILL"});
  words.insert(words.begin(), {"env", "-C", "/"});
  return words;
}

}  // namespace

std::string PostgresServer::Program(const std::string& name) { return "/usr/lib/postgresql/15/bin/" + name; }

PostgresServer::PostgresServer(const std::string& wal_level) {
  std::filesystem::permissions(folder_.path(), std::filesystem::perms::all);
  const Outcome made = Process(Unprivileged({Program("initdb"), "-D", folder_ / "data", "-U", "weft", "-A", "trust",
                                             "-E", "UTF8", "--no-locale", "--no-sync"}))
                           .Wait();
  if (made.status != 0) throw std::runtime_error("PostgreSQL is missing: " + made.err);
  process_ = std::make_unique<Process>(
      Unprivileged({Program("postgres"), "-D", folder_ / "data", "-F", "-h", "127.0.0.1", "-p", std::to_string(port_),
                    "-k", "", "--wal_level=" + wal_level, "--max_replication_slots=50", "--timezone=Asia/Tokyo",
                    "--datestyle=German", "--bytea_output=escape"}));
  const auto ready = [&] { return Process({Program("pg_isready"), "-d", Url("postgres")}).Wait().status == 0; };
  if (!Eventually(ready, 30)) throw std::runtime_error(process_->Errors());
  Postgres(Url("template1"), false).Run(ReadFile(InCheckout("tests/support/gitlab_tables.sql")));
}

// A kill would leave its shared memory behind.
PostgresServer::~PostgresServer() {
  process_->Signal(SIGQUIT);
  process_->Wait();
}

std::string PostgresServer::Url(const std::string& database, const std::string& user) const {
  return fmt::format("postgres://{}:hunter2@127.0.0.1:{}/{}", user, port_, database);
}

std::string PostgresServer::NewDatabase() {
  const std::string name = fmt::format("gitlab{}", ++databases_);
  Postgres(Url("postgres"), false).Run("CREATE DATABASE " + name);
  return name;
}

}  // namespace weft
