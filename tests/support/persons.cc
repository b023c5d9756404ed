#include "support/persons.h"

#include <fmt/core.h>

#include "base/text.h"
#include "index/indexer.h"
#include "persons/log_schema.h"
#include "persons/seed.h"

namespace weft {
namespace {

class MariaDbServer {
 public:
  MariaDbServer() {
    const std::string data = "--datadir=" + folder_ / "data";
    const Outcome installed =
        Process({"mariadb-install-db", "--no-defaults", data, "--skip-test-db", "--innodb-log-file-size=8M"}).Wait();
    if (installed.status != 0) throw std::runtime_error("MariaDB is missing: " + installed.err);
    WriteFile(folder_ / "init.sql",
              "CREATE USER weft@'127.0.0.1' IDENTIFIED BY 'p@ss';\nGRANT ALL ON *.* TO weft@'127.0.0.1';\n");
    // The server refuses root unless told, and ignores the option for anyone else.
    process_ = std::make_unique<Process>(
        Lines{"/usr/sbin/mariadbd", "--no-defaults", data, "--user=root", "--bind-address=127.0.0.1",
              "--port=" + std::to_string(port_), "--socket=" + folder_ / "socket",
              "--init-file=" + folder_ / "init.sql", "--skip-name-resolve", "--default-time-zone=+09:00",
              "--sql-mode=", "--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0", "--debug-no-sync"});
    WaitForPort(port_);
  }

  std::string NewDatabase() {
    const std::string url = fmt::format("mysql://weft:p%40ss@127.0.0.1:{}/", port_),
                      name = fmt::format("log{}", ++databases_);
    ConnectMariaDb({url + "mysql"})->Execute("CREATE DATABASE " + name);
    return url + name;
  }

 private:
  TempFolder folder_;
  int port_ = FreePort(), databases_ = 0;
  std::unique_ptr<Process> process_;
};

}  // namespace

std::string NewMariaDb() {
  static MariaDbServer server;
  return server.NewDatabase();
}

Uuid NumberedUuid(int number) {
  return Uuid::Parse(fmt::format("01234567-89ab-7cde-8f00-{:012}", number)).value_or(Uuid());
}

PersonsSite::PersonsSite(Backend backend)
    : lake(StoreOf(backend)),
      graph(lake.store),
      snapshots(lake.store),
      identity{{.url = backend == Backend::kServer ? NewMariaDb() : "", .folder = folder.path()},
               snapshots,
               lake,
               graph,
               {.tenant_default_id = tenant.Text(), .bootstrap_admin_person_id = NumberedUuid(99).Text()}} {
  MigrateLog(identity.log, identity.options);
  log = Connect(identity.log);
}

void PersonsSite::Append(int person, const std::string& type, const std::string& value, int tenant_number) {
  log->Execute(
      {"INSERT INTO persons (value_type, insight_source_type, insight_source_id, insight_tenant_id, value_id, "
       "person_id, author_person_id, created_at) "
       "VALUES ('{}', 'hr', {}, {}, {}, {}, {}, '{}')",
       {type, LogConnection::Literal(NumberedUuid(7)), LogConnection::Literal(NumberedUuid(tenant_number)), value,
        LogConnection::Literal(NumberedUuid(person)), LogConnection::Literal(Uuid()),
        fmt::format("2026-07-30 06:30:01.{:06}", ++rows_)}});
}

void PersonsSite::AddCommit(const std::string& address, const std::string& at) {
  world.Set("shop/api!1");
  world.Put("weft_merge_request_commits", {{"merge_request_id", "shop/api!1"},
                                           {"project_id", "shop/api"},
                                           {"authored_at", at},
                                           {"sha", fmt::format("{:08}{:a<32}", ++rows_, "")},
                                           {"author_email", address},
                                           {"author_name", "An author"}});
}

Json PersonsSite::Refresh() {
  world.Flush();
  Index(lake, graph, {});
  return Seed(identity, false);
}

Identity PersonsSite::On(Store& store) const {
  return {identity.log, {store, snapshots.name}, lake, graph, identity.options};
}

SourceAccount PersonsSite::User(const std::string& name) {
  return {kUserSource, Address("").source_id, std::to_string(world.IdOf(name))};
}

SourceAccount PersonsSite::Address(const std::string& address) {
  return {kAddressSource, Uuid::Parse(kGitLabSourceId).value_or(Uuid()), address};
}

Lines PersonsSite::Persons() const {
  return Query(graph,
               "WITH (SELECT mapFromArrays(groupArray(id), groupArray('@' || username)) FROM gl_user) AS names "
               "SELECT arrayStringConcat(arrayConcat(if(excluded, ['excluded'], []), arrayMap(id -> names[id], "
               "user_ids), addresses), ' ') AS line "
               "FROM gl_person ORDER BY line");
}

Json PersonsSite::Journal(const std::string& type) const { return ReadJournal(*log, {.type = type, .tenant = tenant}); }

Lines PersonsSite::Options() const {
  return {"--clickhouse", SharedServer().url(), "--mariadb", identity.log.url, "--lake-db",
          lake.name,      "--graph-db",         graph.name,  "--identity-db",  snapshots.name};
}

}  // namespace weft
