// Who may read the graph over HTTP.
#pragma once

#include <set>

#include "http/server.h"
#include "http/tokens.h"
#include "persons/identity.h"

namespace weft {

// 256 bits from the system's generator, as hex.
std::string NewAccessToken();

// Thread-safe.
class Access {
 public:
  // `hosts` are the names that the server goes by, besides localhost and its numeric addresses.
  Access(std::string token, std::set<std::string> hosts, const Identity& identity, TokenChecker& jwts);

  // False for a name that some other site pointed at this server, and for a request that its page made.
  [[nodiscard]] bool IsAddressedHere(const HttpRequest& request) const;

  enum class Verdict : std::uint8_t { kAllowed, kUnknown, kNotAdmin };
  // It takes the token, or the JWT of an admin of the graph's tenant.
  [[nodiscard]] Verdict Judge(const HttpRequest& request) const;

 private:
  std::string token_;
  std::set<std::string> hosts_;
  const Identity& identity_;
  TokenChecker& jwts_;
};

}  // namespace weft
