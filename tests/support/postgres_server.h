// A PostgreSQL server on loopback, away from UTC. Only the user `weft` may replicate.
#pragma once

#include "support/server.h"

namespace weft {

class PostgresServer {
 public:
  // Throws if it does not start.
  explicit PostgresServer(const std::string& wal_level = "logical");
  ~PostgresServer();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string Url(const std::string& database, const std::string& user = "weft") const;
  // With GitLab's tables, empty. Returns its name.
  std::string NewDatabase();

  static std::string Program(const std::string& name);

 private:
  TempFolder folder_;
  int port_ = FreePort(), databases_ = 0;
  std::unique_ptr<Process> process_;
};

}  // namespace weft
