// Lets one writer at a time work on a database that other processes can reach.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "store/store.h"

namespace weft {

// Calls `try_take` until it succeeds. After 15 s it throws a kBusy Error that names `subject`.
void WaitForTurn(const std::string& subject, const std::function<bool()>& try_take);

// A lease is an empty table whose comment holds its process and its expiry, which a thread renews.
// That of a dead process on this host is taken at once, any other when it expires.
class Lease {
 public:
  // Creates the database if need be. Waits as WaitForTurn does.
  explicit Lease(const Database& database);
  ~Lease();

  // Whether anyone has one now, or died with one.
  static bool IsHeld(const Database& database);

  // Throws if the lease ran out, in which case another writer may have been at work.
  void Confirm() const;

 private:
  class Holder;
  std::unique_ptr<Holder> holder_;  // Null in a store that this process has to itself.
};

}  // namespace weft
