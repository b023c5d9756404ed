// GET requests over kept-alive connections. It follows no redirect, and takes proxies from the environment.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace weft {

struct HttpAnswer {
  long status = 0;
  std::map<std::string, std::string> headers;  // Names in lower case.
  std::string body;

  [[nodiscard]] std::string Header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

// Thread-safe.
class HttpClient {
 public:
  // `ca_setting` names the setting that `ca_file` came from, for messages.
  HttpClient(std::string ca_file, std::string ca_setting);
  ~HttpClient();

  // Throws if there is no whole answer within two minutes, or it has over 256 MiB.
  HttpAnswer Get(const std::string& url, const std::vector<std::string>& headers = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
