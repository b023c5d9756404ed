// Git's .mailmap, and CSV files of an address and whose it is.
#pragma once

#include "persons/naming.h"

namespace weft {

struct MappedBindings {
  std::vector<AccountBinding> bindings;
  std::vector<Uuid> new_persons;
  std::vector<std::string> skipped;  // Why a line gave none.
};

// Throws an Error that names the line of a mistake.
MappedBindings ReadMapping(const std::string& path, Naming& naming);

}  // namespace weft
