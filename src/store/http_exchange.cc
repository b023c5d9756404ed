#include "store/http_exchange.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/pause.h"
#include "base/text.h"

namespace weft {
namespace {

// The server's error block is at most 16 KiB.
constexpr std::size_t kTailSize = 17'000;
constexpr std::size_t kFieldSize = 100'000;
constexpr long kBufferSize = 512L * 1024;

std::string BaseOf(const Url& url) { return url.origin + ReplaceAll(PercentEncoded(url.path), "%2F", "/") + "/"; }
std::string CannotUse(const Url& url) { return "cannot use the ClickHouse server at " + url.origin; }

}  // namespace

HttpExchange::HttpExchange(std::shared_ptr<HttpConnection> connection, const HttpTarget& target, const Options& options)
    : connection_(std::move(connection)), target_(target) {
  const Url& url = target.url;
  address_ = BaseOf(url) + "?" + url.query;
  for (const auto& [name, value] : options) AddOption(name, value);

  CURL* easy = easy_.get();
  if (!url.user.empty() || !url.password.empty()) {
    curl_easy_setopt(easy, CURLOPT_USERNAME, url.user.empty() ? "default" : url.user.c_str());
    curl_easy_setopt(easy, CURLOPT_PASSWORD, url.password.c_str());
  }
  SetUpCurl(easy, url, target.ca_file);
  if (!target.ca_file.empty()) curl_easy_setopt(easy, CURLOPT_CAPATH, nullptr);
  headers_.reset(curl_slist_append(nullptr, "Expect:"));
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
  // A server can close a connection after 3 idle seconds, and streamed blocks cannot be sent again.
  curl_easy_setopt(easy, CURLOPT_MAXAGE_CONN, 2L);
  curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, kBufferSize);
  curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, kBufferSize);
  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, curl_error_.data());
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, Receive);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, this);
}

HttpExchange::~HttpExchange() { curl_multi_remove_handle(connection_->get(), easy_.get()); }

void HttpExchange::AddOption(const std::string& name, const std::string& value) {
  address_ += (address_.ends_with('?') ? "" : "&") + name + "=" + PercentEncoded(value);
}

void HttpExchange::SendQuery(const Sql& sql) {
  sql_ = sql;
  if (sql.bindings().empty()) {
    curl_easy_setopt(easy_.get(), CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(sql_.text().size()));
    curl_easy_setopt(easy_.get(), CURLOPT_POSTFIELDS, sql_.text().c_str());
    return Start();
  }
  form_.reset(curl_mime_init(easy_.get()));
  const auto add = [&](const std::string& name, const std::string& data) {
    curl_mimepart* part = curl_mime_addpart(form_.get());
    curl_mime_name(part, name.c_str());
    curl_mime_data(part, data.data(), data.size());
    return part;
  };
  // The server refuses a field of 128 KiB, and joins those of this name.
  for (std::size_t at = 0; at < sql.text().size(); at += kFieldSize) add("query", sql.text().substr(at, kFieldSize));
  for (const auto& binding : sql.bindings()) {
    if (binding->structure.empty()) {
      add("param_" + binding->name, binding->data);
    } else {
      AddOption(binding->name + "_structure", binding->structure);
      AddOption(binding->name + "_format", "Native");
      curl_mime_filename(add(binding->name, binding->data), binding->name.c_str());
    }
  }
  curl_easy_setopt(easy_.get(), CURLOPT_MIMEPOST, form_.get());
  Start();
}

void HttpExchange::SendBlocks(std::string first, BlockSource rest) {
  block_ = std::move(first);
  blocks_ = std::move(rest);
  curl_easy_setopt(easy_.get(), CURLOPT_POST, 1L);
  curl_easy_setopt(easy_.get(), CURLOPT_READFUNCTION, Supply);
  curl_easy_setopt(easy_.get(), CURLOPT_READDATA, this);
  Start();
}

void HttpExchange::Start() {
  curl_easy_setopt(easy_.get(), CURLOPT_URL, address_.c_str());
  curl_multi_add_handle(connection_->get(), easy_.get());
}

std::size_t HttpExchange::Supply(char* out, std::size_t size, std::size_t count, void* exchange) {
  auto& self = *static_cast<HttpExchange*>(exchange);
  try {
    if (self.block_sent_ == self.block_.size() && !self.block_.empty()) {
      self.block_ = self.blocks_();
      self.block_sent_ = 0;
    }
    const std::size_t copied = self.block_.copy(out, size * count, self.block_sent_);
    self.block_sent_ += copied;
    return copied;
  } catch (...) {
    self.callback_failure_ = std::current_exception();
    return CURL_READFUNC_ABORT;
  }
}

std::size_t HttpExchange::Receive(char* data, std::size_t size, std::size_t count, void* exchange) {
  auto& self = *static_cast<HttpExchange*>(exchange);
  const std::string_view bytes(data, size * count);
  try {
    self.Status() == 200 ? self.destination_->Append(bytes) : self.AddToTail(bytes);
    return bytes.size();
  } catch (...) {
    self.callback_failure_ = std::current_exception();
    return 0;
  }
}

void HttpExchange::AddToTail(std::string_view bytes) {
  if (tail_.size() > 2 * kTailSize) tail_.erase(0, tail_.size() - kTailSize);
  tail_ += bytes.substr(bytes.size() - std::min(bytes.size(), kTailSize));
}

bool HttpExchange::Fill(Bytes& buffer) {
  destination_ = &buffer;
  const std::size_t before = buffer.size();
  for (Clock::time_point heard = Clock::now(); !ended_;) {
    int running = 0;
    curl_multi_perform(connection_->get(), &running);
    AddToTail(buffer.view().substr(before));
    ended_ = running == 0;
    if (ended_) CheckOutcome();
    if (ended_ || buffer.size() > before) break;
    curl_multi_poll(connection_->get(), nullptr, 0, 1000, nullptr);
    if (Clock::now() - heard < target_.patience) continue;
    RequireAlive();
    heard = Clock::now();
  }
  return buffer.size() > before;
}

// A query may be silent for as long as it takes, while its server answers anything at all on another connection.
void HttpExchange::RequireAlive() const {
  const CurlHandle ping(curl_easy_init(), curl_easy_cleanup);
  SetUpCurl(ping.get(), target_.url, target_.ca_file);
  curl_easy_setopt(ping.get(), CURLOPT_URL, (BaseOf(target_.url) + "ping").c_str());
  curl_easy_setopt(ping.get(), CURLOPT_NOBODY, 1L);
  curl_easy_setopt(ping.get(), CURLOPT_TIMEOUT_MS, static_cast<long>(target_.patience.count()));
  // One that refuses connections is shutting down, and either finishes the query or closes its connection.
  if (curl_easy_perform(ping.get()) != CURLE_OPERATION_TIMEDOUT) return;
  throw Error({.what = CannotUse(target_.url),
               .cause = "it answers neither a query nor a ping",
               .fix = "check its load and its log, then run the command again",
               .may_pass = true});
}

void HttpExchange::Drain() {
  for (Bytes unread; Fill(unread);) unread.Clear();
}

long HttpExchange::Status() const {
  long status = 0;
  curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
  return status;
}

std::string HttpExchange::Header(const char* name) const {
  curl_header* header = nullptr;
  return curl_easy_header(easy_.get(), name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : "";
}

std::string HttpExchange::ErrorMarker() const {
  return "\r\n__exception__\r\n" + Header("X-ClickHouse-Exception-Tag") + "\r\n";
}

void HttpExchange::CheckOutcome() {
  if (callback_failure_) std::rethrow_exception(callback_failure_);
  // The marker holds a random tag, so no row can imitate it.
  const std::string marker = ErrorMarker();
  if (const std::size_t at = tail_.rfind(marker); at != std::string::npos) {
    const std::string_view message = std::string_view(tail_).substr(at + marker.size());
    ThrowEngineError(message.substr(0, message.rfind('\n', message.rfind(Header("X-ClickHouse-Exception-Tag")))));
  }
  if (!Header("X-ClickHouse-Exception-Code").empty()) ThrowEngineError(tail_);

  int queued = 0;
  const CURLMsg* done = curl_multi_info_read(connection_->get(), &queued);
  const CURLcode result = done == nullptr ? CURLE_FAILED_INIT : done->data.result;
  const std::string what = CannotUse(target_.url);
  if (result != CURLE_OK) {
    const bool untrusted = IsUntrusted(result);
    throw Error({.what = what,
                 .cause = curl_error_[0] != '\0' ? curl_error_.c_str() : curl_easy_strerror(result),
                 .fix = untrusted
                            ? "name its certificate authority in the setting clickhouse.ca_file"
                            : "check that it is running and that this is its HTTP port, then run the command again",
                 .may_pass = !untrusted});
  }
  if (Status() != 200 || Header("X-ClickHouse-Query-Id").empty()) {
    throw Error(
        {.what = what,
         .cause = fmt::format("an answer with status {} is not ClickHouse's: {}", Status(), tail_.substr(0, 200)),
         .fix = "give its HTTP port (8123, or 8443 with https), and check any proxy in between",
         .may_pass = Status() >= 500});
  }
}

}  // namespace weft
