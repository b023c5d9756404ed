// Accounts and persons as people write them: an address, @username, user:ID or a person's UUID.
#pragma once

#include "persons/corrections.h"

namespace weft {

// Each throws BadCorrection for a name that fits nothing, or several.
class Naming {
 public:
  Naming(const Identity& identity, Corrector& corrector) : identity_(identity), corrector_(corrector) {}

  SourceAccount Account(std::string_view name);
  Uuid Person(std::string_view name);
  // Nil for an address that resolves to nobody.
  Uuid PersonWithAddress(const std::string& address);

 private:
  const Identity& identity_;
  Corrector& corrector_;
};

}  // namespace weft
