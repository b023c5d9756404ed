#include "base/url.h"

#include <curl/curl.h>

#include <algorithm>
#include <memory>

#include "base/text.h"

namespace weft {

std::optional<Url> ParseUrl(const std::string& text, std::initializer_list<std::string_view> schemes) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> handle(curl_url(), curl_url_cleanup);
  if (curl_url_set(handle.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
    return std::nullopt;
  const auto part = [&](CURLUPart which, unsigned flags = 0) {
    char* value = nullptr;
    curl_url_get(handle.get(), which, &value, flags);
    std::string copy = value == nullptr ? "" : value;
    curl_free(value);
    return copy;
  };
  const std::string scheme = part(CURLUPART_SCHEME);
  if (std::ranges::count(schemes, scheme) == 0) return std::nullopt;
  const std::string port = part(CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
  Url url{.host = Lower(part(CURLUPART_HOST)),
          .port = static_cast<int>(ParseInteger(port).value_or(0)),
          .path = part(CURLUPART_PATH, CURLU_URLDECODE),
          .query = part(CURLUPART_QUERY),
          .user = part(CURLUPART_USER, CURLU_URLDECODE),
          .password = part(CURLUPART_PASSWORD, CURLU_URLDECODE)};
  url.origin = scheme + "://" + url.host + (port.empty() ? "" : ":" + port);
  while (url.path.ends_with('/')) url.path.pop_back();
  return url;
}

bool IsLoopback(const Url& url) {
  const bool numeric = url.host.find_first_not_of("0123456789.") == std::string::npos;
  return url.host == "localhost" || url.host == "[::1]" || (numeric && url.host.starts_with("127."));
}

std::string PercentEncoded(std::string_view text) {
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, std::string(text).c_str(), static_cast<int>(text.size())), curl_free);
  return escaped.get();
}

}  // namespace weft
