// Checks bearer tokens: JWTs signed with ES256 by one trusted issuer.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/http_client.h"
#include "base/pause.h"
#include "base/uuid.h"

namespace weft {

struct TokenOptions {
  std::string issuer;  // With none, no token is valid.
  std::string audience = "internal-services";
  std::string jwks_file;  // With none, the keys come by OIDC discovery.
  std::string ca_file;
};

struct Caller {
  Uuid person, tenant;  // Either can be nil.
};

// Thread-safe.
class TokenChecker {
 public:
  explicit TokenChecker(TokenOptions options);

  // Takes an Authorization header. Empty unless it has a valid token that names a tenant.
  std::optional<Caller> Check(std::string_view authorization);

 private:
  using Keys = std::multimap<std::string, std::string>;  // From a key's id to its point.

  Keys KeysFor(const std::string& key_id);
  std::string ReadKeySet();

  const TokenOptions options_;
  HttpClient client_;
  std::mutex mutex_;
  Keys keys_;
  std::optional<Clock::time_point> tried_;
};

}  // namespace weft
