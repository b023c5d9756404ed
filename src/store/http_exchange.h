// One request to a ClickHouse server, and its answer as a stream.
#pragma once

#include <chrono>
#include <exception>
#include <map>
#include <memory>
#include <string>

#include "base/curl.h"
#include "store/store.h"

namespace weft {

// Keeps one connection alive between exchanges.
using HttpConnection = std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)>;

struct HttpTarget {
  Url url;
  std::string ca_file;
  std::chrono::milliseconds patience;
};

class HttpExchange : public ByteSource {
 public:
  using Options = std::map<std::string, std::string>;

  // `target` must outlive this. `options` go in the address. Call one of the Send methods, then Fill.
  HttpExchange(std::shared_ptr<HttpConnection> connection, const HttpTarget& target, const Options& options);
  ~HttpExchange() override;

  void SendQuery(const Sql& sql);
  void SendBlocks(std::string first, BlockSource rest);

  bool Fill(Bytes& buffer) override;
  void Drain();

  [[nodiscard]] std::string Header(const char* name) const;

 private:
  static std::size_t Receive(char* data, std::size_t size, std::size_t count, void* exchange);
  static std::size_t Supply(char* out, std::size_t size, std::size_t count, void* exchange);
  void AddOption(const std::string& name, const std::string& value);
  void Start();
  void AddToTail(std::string_view bytes);
  [[nodiscard]] long Status() const;
  // What starts an error that the server writes into an answer already under way.
  [[nodiscard]] std::string ErrorMarker() const;
  void CheckOutcome();
  void RequireAlive() const;

  std::shared_ptr<HttpConnection> connection_;
  const HttpTarget& target_;
  std::string address_;
  Sql sql_;
  CurlHeaders headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<curl_mime, decltype(&curl_mime_free)> form_{nullptr, curl_mime_free};
  CurlHandle easy_{curl_easy_init(), curl_easy_cleanup};
  std::string curl_error_ = std::string(CURL_ERROR_SIZE, '\0');

  BlockSource blocks_;
  std::string block_;
  std::size_t block_sent_ = 0;

  Bytes* destination_ = nullptr;
  std::string tail_;
  std::exception_ptr callback_failure_;
  bool ended_ = false;
};

}  // namespace weft
