// A ClickHouse server on loopback, with a password. Three more users only read, and have none: `strict` with
// readonly = 1, `lenient` with readonly = 2 and odd settings, and `stuck` with readonly = 1 and odd settings.
#pragma once

#include <memory>
#include <string>

#include "store/store.h"
#include "support/process.h"

namespace weft {

int FreePort();
// Throws if nothing listens within 30 s.
void WaitForPort(int port);

class Server {
 public:
  static constexpr const char* kUser = "tester";
  static constexpr const char* kPassword = "p@ss/word";

  // Throws if it does not start.
  Server();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] const std::string& folder() const { return folder_.path(); }
  // With the user and password.
  [[nodiscard]] std::string url() const;
  void Kill() { process_.reset(); }
  void Signal(int signal) const { process_->Signal(signal); }
  void Start();
  Store& store() { return *store_; }

 private:
  TempFolder folder_;
  int port_ = FreePort();
  std::unique_ptr<Process> process_;
  std::unique_ptr<Store> store_;
};

}  // namespace weft
