// A persons log in SQLite or in a MariaDB server on loopback, with a lake and a graph to go with it.
#pragma once

#include "persons/corrections.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {

// The URL of a new, empty database. The server starts on first use, nine hours off UTC and with no strict mode.
std::string NewMariaDb();

// An id that is easy to read in a failure.
Uuid NumberedUuid(int number);

// With kServer the log is in MariaDB, and with kEmbedded in SQLite.
class PersonsSite {
 public:
  explicit PersonsSite(Backend backend);

  // Writes a row as another program would. `value` is SQL.
  void Append(int person, const std::string& type, const std::string& value, int tenant = 1);
  void AddCommit(const std::string& address, const std::string& at = "2024-03-04 10:00:00");
  // Flushes the world, indexes and seeds.
  Json Refresh();

  [[nodiscard]] Identity On(Store& store) const;
  [[nodiscard]] Corrector Correct() const { return {identity, tenant, NumberedUuid(99)}; }
  SourceAccount User(const std::string& name);
  static SourceAccount Address(const std::string& address);
  Uuid PersonOf(const std::string& name) { return Correct().PersonOf(User(name)); }

  // One line a person: usernames, then addresses.
  [[nodiscard]] Lines Persons() const;
  [[nodiscard]] Json Journal(const std::string& type) const;
  // The options that make a weft process use this site. For kServer.
  [[nodiscard]] Lines Options() const;

  const Uuid tenant = NumberedUuid(1);
  TempFolder folder;
  TempDatabase lake, graph, snapshots;
  Identity identity;
  std::unique_ptr<LogConnection> log;
  World world{lake};

 private:
  int rows_ = 0;
};

}  // namespace weft
