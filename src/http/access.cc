#include "http/access.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "persons/log_schema.h"
#include "persons/tenants.h"

namespace weft {
namespace {

// Nobody can point a number at another machine, as they can a name.
bool IsNumeric(const std::string& host) {
  in6_addr address{};
  return host.starts_with('[') ? inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &address) == 1
                               : inet_pton(AF_INET, host.c_str(), &address) == 1;
}

}  // namespace

std::string NewAccessToken() {
  std::array<unsigned char, 32> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    throw Error({.what = "the system gives no random numbers", .fix = "set run.token yourself"});
  return ToHex(std::string(bytes.begin(), bytes.end()));
}

Access::Access(std::string token, std::set<std::string> hosts, const Identity& identity, TokenChecker& jwts)
    : token_(std::move(token)), hosts_(std::move(hosts)), identity_(identity), jwts_(jwts) {}

bool Access::IsAddressedHere(const HttpRequest& request) const {
  const std::string host = Lower(request.Header("host")), origin = Lower(request.Header("origin"));
  const std::size_t colon = host.rfind(':');
  const std::string name = host.ends_with(']') ? host : host.substr(0, colon);
  if (name != "localhost" && !IsNumeric(name) && !hosts_.contains(name)) return false;
  if (!request.headers.contains("origin") || origin == "http://" + host || origin == "https://" + host) return true;
  // A proxy may pass on another Host than the browser sent.
  const std::optional<Url> page = ParseUrl(origin);
  return page && page->host != name && !IsNumeric(page->host) && page->host != "localhost" &&
         hosts_.contains(page->host);
}

Access::Verdict Access::Judge(const HttpRequest& request) const {
  const std::string given = request.Header("authorization");
  constexpr std::string_view kScheme = "bearer ";
  if (given.size() == kScheme.size() + token_.size() && Lower(given).starts_with(kScheme) &&
      CRYPTO_memcmp(given.data() + kScheme.size(), token_.data(), token_.size()) == 0) {
    return Verdict::kAllowed;
  }
  const std::optional<Caller> caller = jwts_.Check(given);
  if (!caller || caller->person.nil() || caller->tenant.nil()) return Verdict::kUnknown;
  const std::unique_ptr<LogConnection> log = OpenLog(identity_);
  return IsAdmin(*log, caller->tenant, caller->person) && caller->tenant == ChooseTenant(*log, identity_.options, false)
             ? Verdict::kAllowed
             : Verdict::kNotAdmin;
}

}  // namespace weft
