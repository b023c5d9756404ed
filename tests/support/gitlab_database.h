// A database with GitLab's tables, on a PostgreSQL server that tests share.
#pragma once

#include <set>

#include "sources/postgres/connection.h"
#include "support/gitlab_model.h"
#include "support/postgres_server.h"

namespace weft {

class GitLabDatabase : public Postgres {
 public:
  GitLabDatabase() : GitLabDatabase(Shared().NewDatabase()) {}

  [[nodiscard]] std::string url(const std::string& user = "weft") const { return Shared().Url(name_, user); }

  // Inserts, updates and deletes what differs from the last call.
  void Become(const GitLabModel& model) {
    std::set<std::pair<std::string, std::string>> wanted;
    for (const auto& [table, rows] : model.AsRows()) {
      for (const auto& row : rows)
        wanted.emplace(table, "json_populate_record(NULL::" + table + ", $j$" + row.dump() + "$j$)");
    }
    std::string script = "SELECT 1;";
    for (const auto& [table, row] : wanted) {
      if (!held_.contains({table, row}))
        script += "INSERT INTO " + table + " SELECT * FROM " + row + " ON CONFLICT ON CONSTRAINT " + table +
                  "_pkey DO UPDATE SET " + Assignment(table) + ";";
    }
    for (const auto& [table, row] : held_) {
      if (!wanted.contains({table, row})) script += Removal(table, row, wanted);
    }
    Run(script);
    held_ = wanted;
  }

 private:
  explicit GitLabDatabase(const std::string& name) : Postgres(Shared().Url(name, "weft"), false), name_(name) {}

  static PostgresServer& Shared() {
    static PostgresServer server;
    return server;
  }

  std::string Assignment(const std::string& table) {
    return Text(
        "SELECT string_agg(format('%1$I = excluded.%1$I', attname), ', ') FROM pg_attribute WHERE attrelid = '" +
        table + "'::regclass AND attnum > 0 AND NOT attisdropped");
  }

  // An updated row no longer equals what it was, and one that differed only in fields with no column is still wanted.
  static std::string Removal(const std::string& table, const std::string& row,
                             const std::set<std::pair<std::string, std::string>>& wanted) {
    std::string kept = "''";
    for (const auto& [other_table, other] : wanted) kept += other_table == table ? ", " + other + "::text" : "";
    return "DELETE FROM " + table + " t WHERE t::text = " + row + "::text AND t::text NOT IN (" + kept + ");";
  }

  std::string name_;
  std::set<std::pair<std::string, std::string>> held_;
};

}  // namespace weft
