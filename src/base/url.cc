#include "base/url.h"

#include <curl/curl.h>

#include <memory>

#include "base/text.h"

namespace weft {

std::optional<Url> ParseUrl(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle(curl_url(), curl_url_cleanup);
  if (curl_url_set(handle.get(), CURLUPART_URL, text.c_str(), 0) != CURLUE_OK) return std::nullopt;
  const auto part = [&](CURLUPart which, unsigned flags = 0) {
    char* value = nullptr;
    curl_url_get(handle.get(), which, &value, flags);
    std::string copy = value == nullptr ? "" : value;
    curl_free(value);
    return copy;
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return std::nullopt;
  const std::string port = part(CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
  Url url{.host = Lower(part(CURLUPART_HOST)),
          .path = part(CURLUPART_PATH, CURLU_URLDECODE),
          .query = part(CURLUPART_QUERY),
          .user = part(CURLUPART_USER, CURLU_URLDECODE),
          .password = part(CURLUPART_PASSWORD, CURLU_URLDECODE)};
  url.origin = scheme + "://" + url.host + (port.empty() ? "" : ":" + port);
  while (url.path.ends_with('/')) url.path.pop_back();
  return url;
}

}  // namespace weft
