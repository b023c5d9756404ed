// What all of weft's HTTP requests have in common.
#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

#include "base/url.h"

namespace weft {

using CurlHandle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using CurlHeaders = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

// `ca_file` may be empty.
inline void SetUpCurl(CURL* easy, const Url& url, const std::string& ca_file) {
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "weft");
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, 10L);
  if (!ca_file.empty()) curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file.c_str());
  if (IsLoopback(url)) curl_easy_setopt(easy, CURLOPT_NOPROXY, "*");
}

inline bool IsUntrusted(CURLcode result) {
  return result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE;
}

}  // namespace weft
