// The web page's part of `weft run`.
#pragma once

#include "cli/session.h"
#include "http/access.h"

namespace weft {

class Answers;

// Must outlive the server that it is added to.
class WebFront {
 public:
  WebFront(Session& session, const Identity& identity, TokenChecker& jwts);
  ~WebFront();

  void AddTo(HttpServer& server);
  // Prints the page's address with its token, unless that could end up in a log.
  void Announce(const std::string& address) const;

 private:
  const Settings& settings_;
  std::string token_;
  Access access_;
  std::unique_ptr<Answers> answers_;
};

}  // namespace weft
