// Lets one writer at a time work on a database, or a named part of it, that others can reach.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/error.h"
#include "base/pause.h"
#include "store/store.h"

namespace weft {

constexpr std::chrono::seconds kPatience(15);

// Calls `try_take` until it succeeds. When patience runs out it throws a kBusy Error that names `subject`.
void WaitForTurn(const std::string& subject, const std::function<bool()>& try_take,
                 Clock::duration patience = kPatience);

struct LeaseTaken : Error {
  using Error::Error;
};

// A lease is an empty table whose comment holds its process, its expiry, which a thread renews, and its scope.
// That of a dead process on this host is taken at once, any other when it expires.
class Lease {
 public:
  // A scope is a word of letters, digits and dots, and excludes only itself. The empty one is the whole database: it
  // excludes all others, and none is given out while it waits. One that starts with `+` stands apart from that too.
  // Creates the database if need be. Waits as WaitForTurn does, and then throws LeaseTaken.
  explicit Lease(const Database& database, const std::string& scope = "", Clock::duration patience = kPatience);
  ~Lease();

  // Whether any writer has one now, or died with one.
  static bool IsHeld(const Database& database);

  // Throws if the lease ran out, in which case another writer may have been at work.
  void Confirm() const;
  // Confirms before each write, and marks inserts so that the next holder can end any that outlive this one.
  [[nodiscard]] Database database() const;

 private:
  class Holder;

  Database database_;
  std::unique_ptr<Holder> holder_;  // Null in a store that one writer has to itself.
};

}  // namespace weft
