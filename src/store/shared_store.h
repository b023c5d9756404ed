// Lets other processes use a store that this one holds, through a socket in the store's folder.
//
// Each call has a connection of its own. It sends a verb and its arguments, and gets chunks of the answer, an empty
// one, and then an outcome: a count of rows, or the parts of a Problem.
#pragma once

#include <memory>
#include <string>

#include "store/store.h"

namespace weft {

// Dropping the result waits up to 30 s for the commands that are using it.
std::unique_ptr<Store> ShareStore(std::unique_ptr<Store> store, const std::string& folder);

// Null if no process shares a store there.
std::unique_ptr<Store> JoinSharedStore(const std::string& folder);

}  // namespace weft
