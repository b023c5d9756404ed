#include "http/tokens.h"

#include <absl/strings/escaping.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "base/time.h"
#include "base/url.h"

namespace weft {
namespace {

using Json = nlohmann::json;

constexpr double kLeewaySeconds = 60;
constexpr std::size_t kCoordinate = 32;
// An unknown key id may be a new key, or be meant to make weft fetch without end.
constexpr std::chrono::seconds kSoonestRefresh(10), kLatestRefresh(300);

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::string Decoded(std::string_view text) {
  std::string bytes;
  return absl::WebSafeBase64Unescape({text.begin(), text.size()}, &bytes) ? bytes : "";
}

const unsigned char* Bytes(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.begin()); }

// The signature is its two numbers side by side.
bool IsSigned(std::string_view message, std::string_view signature, std::string point) {
  if (signature.size() != 2 * kCoordinate) return false;
  std::string curve = "prime256v1";
  std::array params = {OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, curve.data(), 0),
                       OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size()),
                       OSSL_PARAM_construct_end()};
  const Owned<EVP_PKEY_CTX> maker(EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* made = nullptr;
  if (EVP_PKEY_fromdata_init(maker.get()) != 1 ||
      EVP_PKEY_fromdata(maker.get(), &made, EVP_PKEY_PUBLIC_KEY, params.data()) != 1)
    return false;
  const Owned<EVP_PKEY> key(made, EVP_PKEY_free);
  const Owned<ECDSA_SIG> numbers(ECDSA_SIG_new(), ECDSA_SIG_free);
  ECDSA_SIG_set0(numbers.get(), BN_bin2bn(Bytes(signature), kCoordinate, nullptr),
                 BN_bin2bn(Bytes(signature) + kCoordinate, kCoordinate, nullptr));
  std::array<unsigned char, 4 * kCoordinate> der{};
  unsigned char* end = der.data();
  const int size = i2d_ECDSA_SIG(numbers.get(), &end);
  const Owned<EVP_MD_CTX> digest(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return size > 0 && EVP_DigestVerifyInit(digest.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
         EVP_DigestVerify(digest.get(), der.data(), size, Bytes(message), message.size()) == 1;
}

bool IsSafeToFetch(const std::string& address) {
  const std::optional<Url> url = ParseUrl(address);
  return url && (url->origin.starts_with("https:") || IsLoopback(*url));
}

}  // namespace

TokenChecker::TokenChecker(TokenOptions options)
    : options_(std::move(options)), client_(options_.ca_file, "auth.ca_file") {
  if (options_.issuer.empty() != options_.jwks_file.empty() &&
      (options_.issuer.empty() || !IsSafeToFetch(options_.issuer))) {
    throw Error({.what = "the settings under auth cannot check a token",
                 .fix = "give auth.issuer, and either make it an https address or give auth.jwks_file too"});
  }
}

std::string TokenChecker::ReadKeySet() {
  if (!options_.jwks_file.empty()) {
    std::ifstream file(options_.jwks_file);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  const std::string base = options_.issuer.substr(0, options_.issuer.find_last_not_of('/') + 1);
  const Json discovered = Json::parse(client_.Get(base + "/.well-known/openid-configuration").body);
  if (discovered.at("issuer") != options_.issuer || !IsSafeToFetch(discovered.at("jwks_uri"))) {
    throw std::runtime_error("its discovery document names another issuer, or keys that are not behind https");
  }
  return client_.Get(discovered.at("jwks_uri")).body;
}

// While the issuer cannot be reached, the keys that it last gave stay good.
TokenChecker::Keys TokenChecker::KeysFor(const std::string& key_id) {
  const std::lock_guard lock(mutex_);
  const bool known = key_id.empty() ? !keys_.empty() : keys_.contains(key_id);
  if (tried_ && Clock::now() - *tried_ < (known ? kLatestRefresh : kSoonestRefresh)) return keys_;
  try {
    Keys keys;
    const Json set = Json::parse(ReadKeySet());
    for (const Json& key : set.at("keys")) {
      if (key.value("kty", "") != "EC" || key.value("crv", "") != "P-256" || key.value("use", "sig") != "sig") continue;
      keys.emplace(key.value("kid", ""), "\x04" + Decoded(key.value("x", "")) + Decoded(key.value("y", "")));
    }
    keys_ = keys;
  } catch (const std::exception& error) {
    LogFailure("reading the token issuer's keys", error);
  }
  tried_ = Clock::now();
  return keys_;
}

std::optional<Caller> TokenChecker::Check(std::string_view authorization) try {
  constexpr std::string_view kScheme = "bearer ";
  if (options_.issuer.empty() || Lower(authorization.substr(0, kScheme.size())) != kScheme) return std::nullopt;
  const std::string_view token = Trim(authorization.substr(kScheme.size()));
  const std::vector<std::string_view> parts = Split(token, '.');
  if (parts.size() != 3) return std::nullopt;
  const Json header = Json::parse(Decoded(parts[0]));
  if (header.at("alg") != "ES256" || header.contains("crit")) return std::nullopt;
  const std::string key_id = header.value("kid", "");
  const auto signs = [&](const auto& key) {
    return (key_id.empty() || key.first == key_id) &&
           IsSigned(token.substr(0, token.rfind('.')), Decoded(parts[2]), key.second);
  };
  if (std::ranges::none_of(KeysFor(key_id), signs)) return std::nullopt;

  const Json claims = Json::parse(Decoded(parts[1]));
  const double now = static_cast<double>(WallClock()) / kSecond;
  const Json& audience = claims.at("aud");
  const bool for_us =
      audience.is_array() ? std::ranges::count(audience, Json(options_.audience)) > 0 : audience == options_.audience;
  const bool in_time =
      claims.at("exp").get<double>() + kLeewaySeconds > now && claims.value("nbf", 0.0) - kLeewaySeconds <= now;
  const auto person = Uuid::Parse(claims.at("sub").get<std::string>()),
             tenant = Uuid::Parse(claims.at("tenant_id").get<std::string>());
  if (claims.at("iss") != options_.issuer || !for_us || !in_time || !person || !tenant) return std::nullopt;
  return Caller{*person, *tenant};
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace weft
