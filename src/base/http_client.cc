#include "base/http_client.h"

#include "base/curl.h"
#include "base/error.h"
#include "base/pool.h"
#include "base/text.h"
#include "base/url.h"

namespace weft {
namespace {

constexpr std::size_t kLargestBody = std::size_t{256} << 20;

std::size_t Receive(char* data, std::size_t size, std::size_t count, void* body) {
  auto& text = *static_cast<std::string*>(body);
  return text.size() > kLargestBody ? 0 : (text.append(data, size * count), size * count);
}

}  // namespace

struct HttpClient::State {
  std::string ca_file, ca_setting;
  Pool<CurlHandle> handles{[] { return std::make_unique<CurlHandle>(curl_easy_init(), curl_easy_cleanup); }};
};

HttpClient::HttpClient(std::string ca_file, std::string ca_setting) : state_(std::make_unique<State>()) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  state_->ca_file = std::move(ca_file);
  state_->ca_setting = std::move(ca_setting);
}

HttpClient::~HttpClient() = default;

HttpAnswer HttpClient::Get(const std::string& url, const std::vector<std::string>& headers) {
  const std::optional<Url> parts = ParseUrl(url);
  if (!parts)
    throw Error({.what = "an address to fetch is not an http or https URL",
                 .fix = "correct the setting pull.url or auth.issuer"});
  const std::shared_ptr<CurlHandle> handle = state_->handles.Borrow();
  CURL* easy = handle->get();
  curl_easy_reset(easy);
  CurlHeaders list(nullptr, curl_slist_free_all);
  for (const std::string& header : headers) list.reset(curl_slist_append(list.release(), header.c_str()));
  HttpAnswer answer;
  curl_easy_setopt(easy, CURLOPT_URL, url.c_str());
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, list.get());
  SetUpCurl(easy, *parts, state_->ca_file);
  curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(easy, CURLOPT_TIMEOUT, 120L);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, Receive);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, &answer.body);
  if (const CURLcode result = curl_easy_perform(easy); result != CURLE_OK) {
    const bool untrusted = IsUntrusted(result);
    throw Error({.what = "cannot get an answer from " + parts->origin,
                 .cause = result == CURLE_WRITE_ERROR ? "it has over 256 MiB" : curl_easy_strerror(result),
                 .fix = untrusted ? "name its certificate authority in the setting " + state_->ca_setting
                                  : "check the address, the network and https_proxy, then try again",
                 .may_pass = !untrusted && result != CURLE_WRITE_ERROR});
  }
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &answer.status);
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(easy, CURLH_HEADER, -1, header)) != nullptr;) {
    std::string& value = answer.headers[Lower(header->name)];
    value.append(value.empty() ? "" : ", ").append(header->value);
  }
  return answer;
}

}  // namespace weft
