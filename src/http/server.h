// An HTTP server. Routes see only these plain types.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace weft {

struct HttpRequest {
  std::vector<std::string> captures;           // Of the route's pattern.
  std::map<std::string, std::string> query;    // The last value of each.
  std::map<std::string, std::string> headers;  // Names in lower case.
  std::string body;

  [[nodiscard]] std::string Query(const std::string& name) const { return query.contains(name) ? query.at(name) : ""; }
  [[nodiscard]] std::string Header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

struct HttpResponse {
  int status = 200;
  std::string type = "application/json";
  std::string body;
  std::map<std::string, std::string> headers;
};

class HttpServer {
 public:
  // One that throws gives a 500 that tells nothing, and a line in the log.
  using Route = std::function<HttpResponse(const HttpRequest&)>;

  HttpServer();
  ~HttpServer();

  // A pattern is a regular expression for the whole path.
  void Get(const std::string& pattern, const Route& route);
  void Post(const std::string& pattern, const Route& route);

  // Serves on other threads until destroyed. Port 0 is any free one. Returns the port, or 0 if it cannot listen there.
  int Start(const std::string& host, int port);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
