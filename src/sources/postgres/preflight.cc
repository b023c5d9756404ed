#include "sources/postgres/preflight.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"

namespace weft {

void RequireReplicable(Postgres& postgres) {
  const std::vector<std::string> facts =
      postgres
          .Run(
              "SELECT current_setting('server_version_num')::int >= 150000, current_setting('wal_level'), "
              "rolreplication OR rolsuper OR EXISTS (SELECT FROM pg_roles amazon WHERE amazon.rolname = "
              "'rds_replication' "
              "AND pg_has_role(amazon.oid, 'MEMBER')), pg_is_in_recovery() FROM pg_roles WHERE rolname = current_user")
          .at(0);
  if (facts[0] != "t")
    throw Error({.what = "PostgreSQL is older than version 15",
                 .cause = "it could not keep secret columns out of the stream",
                 .fix = "upgrade it, or use `weft pull`"});
  if (facts[3] == "t") throw Error({.what = "that PostgreSQL is a standby", .fix = "give the primary's address"});
  if (facts[1] != "logical")
    throw Error({.what = "PostgreSQL's wal_level is " + facts[1],
                 .fix = "run ALTER SYSTEM SET wal_level = logical, and restart PostgreSQL"});
  if (facts[2] != "t")
    throw Error({.what = "the PostgreSQL user may not replicate",
                 .fix = "on Amazon RDS grant it rds_replication; elsewhere, as a superuser, run ALTER ROLE " +
                        PgName(postgres.user()) + " REPLICATION"});
}

void RequireGitLab(Postgres& postgres, const std::string& database) {
  const char* table = database == "ci"    ? "siphon_p_ci_pipelines"
                      : database == "sec" ? "siphon_vulnerabilities"
                                          : "siphon_namespaces";
  const SourceTable found = ReadCatalog(postgres, {&GetLakeTable(table)}).front();
  if (!found.columns.empty()) return;
  throw Error({.what = fmt::format("the database given is not GitLab's {} one", database),
               .cause = found.name + " is " + found.problem,
               .fix = "name GitLab's database, which is usually gitlabhq_production"});
}

// The fix names columns, since whole tables have password hashes and tokens.
void RequireReadable(Postgres& postgres, const std::vector<SourceTable>& tables) {
  std::vector<std::string> grants;
  for (const SourceTable& table : tables) {
    if (table.columns.empty()) continue;
    const std::string readable = postgres.Text(fmt::format(
        "SELECT bool_and(has_column_privilege('public.{}', name, 'SELECT')) FROM unnest('{{{}}}'::text[]) AS name",
        table.name, table.ColumnList()));
    if (readable == "t") continue;
    grants.push_back(
        fmt::format("GRANT SELECT ({}) ON public.{} TO {}", table.ColumnList(), table.name, PgName(postgres.user())));
  }
  if (grants.empty()) return;
  throw Error({.what = fmt::format("the PostgreSQL user may not read {}", Counted(grants.size(), "table")),
               .fix = "as their owner, or a superuser, run: " + Join(grants, "; ")});
}

}  // namespace weft
