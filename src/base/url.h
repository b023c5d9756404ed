// The parts of an address.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

struct Url {
  std::string origin;  // Scheme, lower-case host and any port but the default. Safe to print.
  std::string host;
  int port = 0;      // 0 if it is the default.
  std::string path;  // Decoded, with no trailing slash.
  std::string query;
  std::string user;
  std::string password;
};

// Empty unless `text` is an address with one of these schemes.
std::optional<Url> ParseUrl(const std::string& text,
                            std::initializer_list<std::string_view> schemes = {"http", "https"});

bool IsLoopback(const Url& url);
std::string PercentEncoded(std::string_view text);

}  // namespace weft
