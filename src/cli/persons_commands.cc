#include "cli/persons_commands.h"

#include <fmt/core.h>

#include <cstdio>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/signals.h"
#include "persons/log_schema.h"
#include "persons/mapping_file.h"
#include "persons/seed.h"
#include "persons/sync.h"
#include "persons/tenants.h"
#include "query/people.h"

namespace weft {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// A correction of an address does not outrank a user who has it.
void WarnOfUsersAddresses(Corrector& corrector, Naming& naming, const Json& reply) {
  constexpr std::size_t kMostChecked = 100;
  const Json items = reply.value("items", Json::array());
  for (std::size_t i = 0; i < std::min(items.size(), kMostChecked); ++i) {
    if (items[i]["source"] != kAddressSource) continue;
    const SourceAccount account = naming.Account(items[i]["account_id"].get<std::string>());
    const Uuid bound = corrector.PersonOf(account), resolved = naming.PersonWithAddress(account.id);
    if (resolved == bound || (resolved.nil() && bound == excluded_person)) continue;
    Log(fmt::format("warning: another person's user has {}, so it {}; correct that user instead, or merge the two",
                    account.id, resolved.nil() ? "now counts for nobody" : "still counts for them"));
  }
}

Json Bind(Corrector& corrector, Naming& naming, const std::vector<std::string>& names) {
  const Uuid person = naming.Person(names.back());
  std::vector<AccountBinding> bindings;
  for (std::size_t i = 0; i + 1 < names.size(); ++i) bindings.push_back({naming.Account(names[i]), person});
  return corrector.Bind(bindings);
}

Json Correct(Corrector& corrector, Naming& naming, const std::string& verb, const std::vector<std::string>& names) {
  if (verb == "bind") return Bind(corrector, naming, names);
  if (verb == "merge") return corrector.Merge(naming.Person(names[0]), naming.Person(names[1]));
  if (verb == "detach") return corrector.Detach(naming.Account(names[0]));
  if (verb == "erase") {
    corrector.Erase(naming.Person(names[0]));
    return {{"erased", true}};
  }
  if (verb == "import") {
    const MappedBindings mapped = ReadMapping(names[0], naming);
    for (const std::string& why : mapped.skipped) Log("warning: " + why);
    return corrector.Bind(mapped.bindings, mapped.new_persons);
  }
  std::vector<SourceAccount> accounts;
  for (const std::string& name : names) accounts.push_back(naming.Account(name));
  return corrector.Exclude(accounts);
}

void PrintUnclaimed(Session& session, const Database& graph, const Json& coverage, const std::string& footer) {
  Json list = Json::array();
  Rows rows;
  for (const UnclaimedAddress& found : ListUnclaimed(graph)) {
    list.push_back({{"address", found.address},
                    {"names", found.names},
                    {"commits", found.commits},
                    {"last_commit", TimeJson(found.last_commit)},
                    {"suggestion", found.suggestion}});
    rows.push_back({Counted(found.commits, "commit"), found.address, Join(found.names),
                    found.suggestion.empty()    ? ""
                    : found.suggestion == "bot" ? "perhaps a bot"
                                                : "perhaps " + found.suggestion});
  }
  if (session.json()) return PrintJson({{"unresolved", list}, {"coverage", coverage}});
  if (rows.empty()) return Print("Every commit address has a person.\n" + footer);
  Print(fmt::format(
      "{0}{1}\nSay whose they are:\n  {2} persons bind ADDRESS... @username\n  {2} persons exclude ADDRESS...\n",
      Columned(rows), footer, session.CommandLine()));
}

}  // namespace

void RunPersonsSync(Session& session, const PersonsArguments& arguments) {
  const Json summary =
      Sync(session.Persons(StopOnSignal()), {.force = arguments.force, .reset_watermark = arguments.reset_watermark});
  session.json() ? PrintJson(summary) : Print(fmt::format("Published {}.\n", Counted(summary["rows"], "row")));
}

void RunPersonsSeed(Session& session, const PersonsArguments& arguments) {
  session.RequireStore();
  const Json summary = Seed(session.Persons(StopOnSignal()), arguments.force);
  if (session.json()) return PrintJson(summary);
  Tally counts;
  for (const auto& [name, count] : summary.items()) {
    if (count != 0 && name != "inputs_fingerprint") counts.emplace_back(ReplaceAll(name, "_", " "), count);
  }
  Print(fmt::format("Appended {} to the log.\n{}", Counted(summary["observations_inserted"], "row"),
                    Section("In all", counts)));
}

void RunPersonsCorrection(Session& session, const std::string& verb, const PersonsArguments& arguments) try {
  session.ExistingGraph();
  SeedPersons(session);
  const Identity identity = session.Persons();
  Corrector corrector(identity, ChooseTenant(*OpenLog(identity), identity.options, true), Uuid(), arguments.comment);
  Naming naming(identity, corrector);
  const Json reply = Correct(corrector, naming, verb, arguments.names);
  WarnOfUsersAddresses(corrector, naming, reply);
  if (session.json()) return PrintJson(reply);
  if (verb == "erase")
    return Print("Erased from the log, the journal and the inputs. What the lake still holds is seeded again.\n");
  Print(fmt::format("{} changed, {} already decided.\n", Counted(reply["applied"], "account"),
                    reply["already_decided"].get<int>()));
} catch (const BadCorrection& bad) {
  throw Error({.what = bad.what(),
               .state = "nothing was changed",
               .fix = "see `weft persons list`, and `weft persons " + verb + " --help`"});
}

void RunPersonsList(Session& session, const PersonsArguments& arguments) {
  const Database graph = session.ExistingGraph();
  Json coverage = Json::array(), list = Json::array();
  Rows rates, rows;
  for (const auto& [source, all, unresolved, excluded] : ReadCoverage(session.Persons().database)) {
    coverage.push_back({{"source_key", source},
                        {"observation_rows", all},
                        {"unresolved_rows", unresolved},
                        {"excluded_rows", excluded}});
    rates.push_back({source == kAddressSource ? "commits" : "other activity",
                     WithCommas(all - unresolved) + " of " + WithCommas(all),
                     excluded == 0 ? "" : WithCommas(excluded) + " more excluded"});
  }
  const std::string footer = rates.empty() ? "\nNobody is resolved yet; run `weft persons seed`.\n"
                                           : "\nResolved to a person\n" + Columned(rates);
  if (arguments.unresolved) return PrintUnclaimed(session, graph, coverage, footer);
  for (const PersonCard& person : ListPersons(graph)) {
    list.push_back(PersonJson(person));
    rows.push_back(
        {person.excluded ? "(excluded)" : person.name, Join(person.users),
         person.commits == 0 ? "" : Counted(person.commits, "commit"),
         Spaced({Join(person.addresses), person.looks_like_bot && !person.excluded ? "perhaps a bot" : ""})});
  }
  session.json() ? PrintJson({{"persons", list}, {"coverage", coverage}}) : Print(Columned(rows) + footer);
}

void ForgetDemoPersons(Session& session) {
  if (!session.keeps_all_in_folder()) return;
  const Identity identity = session.Persons();
  identity.database.store.Execute("DROP DATABASE IF EXISTS " + Quoted(identity.database.name) + " SYNC");
  std::remove(identity.log.file().c_str());
}

void SeedPersons(Session& session) {
  if (session.settings().Flag("persons.auto_seed")) SeedIfNeeded(session.Persons());
}

}  // namespace weft
