#include "persons/naming.h"

#include "base/text.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

Uuid InstanceId() { return Uuid::Parse(kGitLabSourceId).value_or(Uuid()); }

}  // namespace

SourceAccount Naming::Account(std::string_view name) {
  name = Trim(name);
  // As `git log` prints it.
  if (name.ends_with('>') && name.find('<') != std::string_view::npos)
    name = name.substr(name.rfind('<') + 1, name.size() - name.rfind('<') - 2);
  Store& store = identity_.graph.store;
  if (name.find('@', 1) != std::string_view::npos) {
    SourceAccount account{kAddressSource, InstanceId()};
    store.ForEachRow({"SELECT {}", {NormalAddress(Sql::Value(name))}},
                     [&](const Row& row) { account.id = row.View(0); });
    return account;
  }
  const Sql named = name.starts_with("user:") ? Sql("id = {}", {ParseInteger(name.substr(5)).value_or(0)})
                                              : Sql("username != '' AND lower(username) = {}",
                                                    {Sql::Value(Lower(name.substr(name.starts_with('@') ? 1 : 0)))});
  const Ids users = store.SelectIds(
      {"SELECT id FROM {} WHERE {}", {LiveRows(identity_.graph, Ontology::Builtin().Node("User").table), named}});
  if (users.size() != 1) throw BadCorrection(true, std::string(name) + " is not an address, or one user of the graph");
  return {kUserSource, InstanceId(), std::to_string(users.front())};
}

Uuid Naming::PersonWithAddress(const std::string& address) {
  Uuid person;
  identity_.graph.store.ForEachRow({"SELECT toString(person_id) FROM {} WHERE has(addresses, {}) AND NOT excluded",
                                    {LiveRows(identity_.graph, PersonTable()), Sql::Value(address)}},
                                   [&](const Row& row) { person = Uuid::Parse(row.View(0)).value_or(Uuid()); });
  return person;
}

Uuid Naming::Person(std::string_view name) {
  if (const std::optional<Uuid> given = Uuid::Parse(Trim(name))) return *given;
  const SourceAccount account = Account(name);
  const Uuid person = account.source == kAddressSource ? PersonWithAddress(account.id) : corrector_.PersonOf(account);
  if (person.nil())
    throw BadCorrection(
        true,
        std::string(name) + " has no person yet; `weft persons seed` gives each user one, and `detach` an address");
  if (person == excluded_person)
    throw BadCorrection(false, std::string(name) + " is excluded; `weft persons detach` makes it a person");
  return person;
}

}  // namespace weft
