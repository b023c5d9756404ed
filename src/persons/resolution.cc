#include "persons/resolution.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/embedded_files.h"
#include "base/text.h"
#include "index/schema_version.h"
#include "ontology/graph_tables.h"
#include "store/lease.h"

namespace weft {
namespace {

// In an order in which each can be made.
constexpr auto kViews = std::to_array<const char*>({"person_activity", "identity_resolution_coverage", "person_cohorts",
                                                    "person_totals", "person_series", "person_breakdown",
                                                    "person_histogram", "person_ranking", "person_peers"});

// A view's comment is the hash of its text, so that only one that changed is made again.
void EnsureViews(const Identity& identity, const Uuid& tenant) {
  Store& store = identity.database.store;
  std::map<std::string, std::string> made;
  store.ForEachRow(
      {"SELECT name, comment FROM system.tables WHERE database = {}", {Sql::Value(identity.database.name)}},
      [&](const Row& row) { made[row.Text(0)] = row.View(1); });
  for (const char* view : kViews) {
    const Sql select = PersonsSql(view, identity, tenant);
    const std::string mark = std::to_string(StableId(select.text()));
    if (made[view] != mark)
      store.Execute(
          {"CREATE OR REPLACE VIEW {} AS ({}\n) COMMENT '{}'", {identity.database.Table(view), select, mark}});
  }
}

}  // namespace

Sql PersonsSql(const std::string& name, const Identity& identity, const Uuid& tenant, const std::string& copy) {
  std::string text =
      ReplaceAll(EmbeddedText("persons/" + name + ".sql"), "$accounts", EmbeddedText("persons/accounts.sql"));
  static const RE2 address(R"(\$address\(([\w.]+)\))");
  for (std::string column; RE2::PartialMatch(text, address, &column);)
    text = ReplaceAll(text, Sql("$address({})", {column}).text(), NormalAddress(column).text());
  const std::vector<std::pair<const char*, std::string>> words = {
      {"$tenant", UuidSql(tenant).text()},
      {"$excluded", UuidSql(excluded_person).text()},
      {"$instance", Sql("toUUID('{}')", {kGitLabSourceId}).text()},
      {"$log", "$identity." + Quoted(copy)},
      {"$identity", Quoted(identity.database.name)},
      {"$graph", Quoted(identity.graph.name)}};
  for (const auto& [word, sql] : words) text = ReplaceAll(text, word, sql);
  return text;
}

void EnsureInputs(const Database& database) {
  database.store.Execute("CREATE DATABASE IF NOT EXISTS " + Quoted(database.name) + " ENGINE = Atomic");
  database.store.Execute(
      {"CREATE TABLE IF NOT EXISTS {} (unique_key String, insight_tenant_id UUID, insight_source_id UUID, "
       "insight_source_type String, "
       "source_account_id Nullable(String), value_type String, value Nullable(String), value_field_name String, "
       "operation_type String, "
       "_synced_at DateTime64(3), _version Int64) ENGINE = ReplacingMergeTree(_version) ORDER BY unique_key",
       {database.Table(kInputs)}});
}

void ResolvePersons(const Identity& identity, const Uuid& tenant) {
  if (!RequireKnownSchema(identity.graph, Ontology::Builtin()).current) return;
  Store& store = identity.graph.store;
  // With no user there is nobody to resolve, however long the log.
  if (store.SelectInt({"SELECT (SELECT count() FROM {}) + (SELECT count() FROM {})",
                       {identity.graph.Table("gl_user"), identity.graph.Table(PersonTable().name)}}) == 0)
    return;
  EnsureInputs(identity.database);
  const Lease lease(identity.graph, kPersonsLease);
  Reconcile(lease.database(), PersonTable(), "true", store, {"{}\n", {PersonsSql("gl_person", identity, tenant)}});
  EnsureViews(identity, tenant);
}

}  // namespace weft
