#include "persons/inputs.h"

#include "base/url.h"
#include "lake/reader.h"
#include "persons/resolution.h"
#include "store/staging.h"

namespace weft {
namespace {

// People, and the placeholders that stand for people after an import. Every other user_type is a bot.
constexpr const char* kHumanTypes = "(0, 15)";

std::string InstanceHost(LakeReader& lake) {
  std::string url;
  lake.store().ForEachRow({"SELECT url FROM {}", {lake.Live("weft_instance")}},
                          [&](const Row& row) { url = row.View(0); });
  return ParseUrl(url).value_or(Url()).host;
}

// (source, account, value_type, value, field)
Sql SelectFacts(LakeReader& lake) {
  const Sql users = lake.Live("siphon_users"), emails = lake.Live("siphon_emails");
  const Sql authors(
      "(SELECT {} AS address, argMax(author_name, (ifNull(authored_at, toDateTime64(0, 6)), author_name)) AS author "
      "FROM {} GROUP BY address HAVING address != '')",
      {NormalAddress("author_email"), lake.Live("weft_merge_request_commits")});
  // GitLab's private address is <id>-<username>@users.noreply.<host>. Without the host, the username must agree too.
  const Sql claims(
      R"((SELECT * FROM (
          SELECT id AS user, {2} AS address, given.1 AS field FROM {0}
          ARRAY JOIN [('email', email), ('public_email', ifNull(public_email, '')), ('commit_email', ifNull(commit_email, ''))] AS given
          WHERE (id, address) NOT IN (SELECT user_id, {3} FROM {1} WHERE confirmed_at IS NULL)
          UNION ALL SELECT user_id, {3}, 'emails' FROM {1} WHERE confirmed_at IS NOT NULL AND user_id IN (SELECT id FROM {0})
          UNION ALL SELECT id, address, 'noreply' FROM {4} AS authors JOIN {0} AS users ON id = toInt64OrZero(extract(address, '^([0-9]+)-'))
          WHERE if({5} = '', startsWith(address, concat(toString(id), '-', lower(username), '@users.noreply.')), endsWith(address, concat('@users.noreply.', {5})))
         ) WHERE position(address, '@') > 0))",
      {users, emails, NormalAddress("given.2"), NormalAddress("email"), authors, Sql::Value(InstanceHost(lake))});
  return {
      R"(SELECT source, account, fact.1, toValidUTF8(fact.2), fact.3 FROM (
           SELECT '{0}' AS source, toString(id) AS account, arrayJoin([('id', account, 'id'), ('username', username, 'username'),
               ('display_name', name, 'name'), ('account_kind', if(user_type IN {2}, 'person', 'bot'), 'user_type')]) AS fact FROM {3}
           UNION ALL SELECT '{0}', toString(user), ('email', address, min(field)) FROM {4} GROUP BY user, address
           UNION ALL SELECT '{1}', address, arrayJoin([('email', address, 'author_email'), ('display_name', author, 'author_name')])
           FROM {5} WHERE address NOT IN (SELECT address FROM {4})
         ) WHERE fact.2 != '')",
      {kUserSource, kAddressSource, kHumanTypes, users, claims, authors}};
}

}  // namespace

void UpdateInputs(const Identity& identity, const Uuid& tenant) {
  const Database& database = identity.database;
  EnsureInputs(database);
  LakeReader lake(identity.lake);
  if (lake.Size("siphon_users") == 0) return;
  Staging facts(
      database,
      {{"source", "String"}, {"account", "String"}, {"kind", "String"}, {"given", "String"}, {"field", "String"}});
  facts.AddAll(lake.store(), {"SELECT * FROM ({}) AS facts(source, account, kind, given, field)", {SelectFacts(lake)}});
  const Sql stored(
      "(SELECT insight_source_type AS source, ifNull(source_account_id, '') AS account, value_type AS kind, "
      "ifNull(value, '') AS given, "
      "operation_type = 'UPSERT' AS upsert, _synced_at AS at FROM {} FINAL WHERE insight_tenant_id = {} AND "
      "insight_source_id = '{}')",
      {database.Table(kInputs), UuidSql(tenant), kGitLabSourceId});
  // An account has several addresses, and one of anything else: a name that comes back is news.
  database.store.Execute(
      {R"(INSERT INTO {0} (unique_key, insight_tenant_id, insight_source_id, insight_source_type, source_account_id, value_type, value,
                           value_field_name, operation_type, _synced_at, _version)
          WITH closed AS (SELECT account FROM {1} WHERE source = '{5}' GROUP BY account HAVING NOT argMax(upsert, (at, upsert))),
               greatest(now64(3), (SELECT max(at) FROM {1}) + INTERVAL 1 MILLISECOND) AS stamp
          SELECT toJSONString([toString({3}), source, account, kind, given, operation]), {3}, '{4}', source, account, kind, given, field,
                 operation, stamp, toUnixTimestamp64Milli(stamp)
          FROM (SELECT *, 'UPSERT' AS operation FROM {2}
                WHERE (source = '{5}' AND account IN closed) OR (source, account, kind, given) NOT IN (
                    SELECT source, account, kind, argMax(given, at) FROM {1} WHERE upsert GROUP BY source, account, kind, if(kind = 'email', given, ''))
                UNION ALL
                SELECT DISTINCT source, account, 'id', account, 'id', 'DELETE' FROM {1}
                WHERE source = '{5}' AND account NOT IN closed AND account NOT IN (SELECT account FROM {2} WHERE source = '{5}')))",
       {database.Table(kInputs), stored, facts.Rows(), UuidSql(tenant), kGitLabSourceId, kUserSource}});
}

}  // namespace weft
