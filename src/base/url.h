// The parts of an HTTP address.
#pragma once

#include <optional>
#include <string>

namespace weft {

struct Url {
  std::string origin;  // Scheme, lower-case host and any port but the default. Safe to print.
  std::string host;
  std::string path;  // Decoded, with no trailing slash.
  std::string query;
  std::string user;
  std::string password;
};

// Empty unless `text` is an http or https address.
std::optional<Url> ParseUrl(const std::string& text);

}  // namespace weft
