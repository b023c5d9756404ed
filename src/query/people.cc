#include "query/people.h"

#include <algorithm>

#include "ontology/graph_tables.h"
#include "persons/identity.h"
#include "query/nodes.h"

namespace weft {
namespace {

// (address, names, commits, last)
Sql Authors(const Database& graph) {
  return {
      "(SELECT {} AS address, arraySort(groupUniqArrayArray(spellings)) AS names, uniqExactMerge(shas) AS commits, "
      "max(newest) AS last FROM "
      "(SELECT author_email, groupUniqArray(author_name) AS spellings, uniqExactState(sha) AS shas, max(authored_at) "
      "AS newest FROM {} "
      "WHERE author_email != '' GROUP BY author_email) GROUP BY address)",
      {NormalAddress("author_email"), LiveNodes(graph, "Commit")}};
}

Sql LooksLikeBot(const Sql& text) {
  return {
      "match(lower({}), '(^|[^a-z])(bot|robot|ci|jenkins|renovate|dependabot|automation|semantic-release)([^a-z]|$)')",
      {text}};
}

// Only letters and digits, so that "Ann Lee" meets "ann.lee".
Sql Bare(const Sql& text) { return {R"(replaceRegexpAll(lowerUTF8(toValidUTF8({})), '[^\\pL\\pN]', ''))", {text}}; }

}  // namespace

std::vector<PersonCard> ListPersons(const Database& graph, std::optional<Id> user) {
  std::vector<PersonCard> cards;
  if (std::ranges::count(graph.TableNames(), PersonTable().name) == 0) return cards;
  const Sql select(
      R"(WITH people AS (SELECT * FROM {0} WHERE {1})
         SELECT toString(people.person_id), name, ifNull(references, []), addresses, excluded, {2}, total FROM people
         LEFT JOIN (SELECT person_id, arraySort(groupArray({3})) AS references FROM (SELECT person_id, arrayJoin(user_ids) AS user_id FROM people) AS ties
                    JOIN {4} AS users ON id = user_id GROUP BY person_id) AS accounts ON accounts.person_id = people.person_id
         LEFT JOIN (SELECT person_id, sum(commits) AS total FROM (SELECT person_id, arrayJoin(addresses) AS address FROM people) AS ties
                    JOIN {5} AS authors USING (address) GROUP BY person_id) AS work ON work.person_id = people.person_id
         ORDER BY excluded, total DESC, name)",
      {LiveRows(graph, PersonTable()), user ? Sql("has(user_ids, {})", {*user}) : "true",
       LooksLikeBot("concat(name, ' ', arrayStringConcat(references, ' '))"),
       Ontology::Builtin().Node("User").card.reference, LiveNodes(graph, "User"), Authors(graph)});
  graph.store.ForEachRow(select, [&](const Row& row) {
    cards.push_back({row.Text(0), row.Text(1), row.block[2].Texts(row.index), row.block[3].Texts(row.index),
                     row.Int(4) != 0, row.Int(5) != 0, row.Int(6)});
  });
  return cards;
}

std::vector<UnclaimedAddress> ListUnclaimed(const Database& graph) {
  const Sql select(
      R"(WITH unclaimed AS (SELECT * FROM {0} WHERE address NOT IN (SELECT arrayJoin(addresses) FROM {1}))
         SELECT unclaimed.address, names, commits, last, multiIf(length(candidates) = 1, candidates[1], {2}, 'bot', '') FROM unclaimed
         LEFT JOIN (SELECT address, groupUniqArray(reference) AS candidates
                    FROM (SELECT address, {3} AS bare FROM unclaimed ARRAY JOIN arrayPushBack(names, splitByChar('@', address)[1]) AS spelling) AS clues
                    JOIN (SELECT {4} AS reference, {3} AS bare FROM {5} ARRAY JOIN [name, username] AS spelling WHERE bare != '') AS users USING (bare)
                    GROUP BY address) AS matches ON matches.address = unclaimed.address
         ORDER BY commits DESC, unclaimed.address)",
      {Authors(graph), LiveRows(graph, PersonTable()),
       LooksLikeBot("concat(splitByChar('@', unclaimed.address)[1], ' ', arrayStringConcat(names, ' '))"),
       Bare("spelling"), Ontology::Builtin().Node("User").card.reference, LiveNodes(graph, "User")});
  std::vector<UnclaimedAddress> unclaimed;
  graph.store.ForEachRow(select, [&](const Row& row) {
    unclaimed.push_back({row.Text(0), row.block[1].Texts(row.index), row.Int(2), row.Int(3) * kSecond, row.Text(4)});
  });
  return unclaimed;
}

std::vector<Coverage> ReadCoverage(const Database& identity) {
  constexpr const char* kView = "identity_resolution_coverage";
  std::vector<Coverage> sources;
  if (std::ranges::count(identity.TableNames(), kView) == 0) return sources;
  identity.store.ForEachRow(
      {"SELECT source_key, observation_rows, unresolved_rows, excluded_rows FROM {} ORDER BY 1",
       {identity.Table(kView)}},
      [&](const Row& row) { sources.push_back({row.Text(0), row.Int(1), row.Int(2), row.Int(3)}); });
  return sources;
}

}  // namespace weft
