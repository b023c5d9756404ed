#include "support/server.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unistd.h>

#include <stdexcept>

#include "store/http_store.h"

namespace weft {
namespace {

sockaddr_in Loopback(int port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}; }

}  // namespace

int FreePort() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address = Loopback(0);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(probe, generic, size) != 0 || getsockname(probe, generic, &size) != 0)
    throw std::runtime_error("no free port");
  close(probe);
  return ntohs(address.sin_port);
}

void WaitForPort(int port) {
  const sockaddr_in address = Loopback(port);
  for (int attempt = 0; attempt < 1500; ++attempt) {
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    const bool open = connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    close(probe);
    if (open) return;
    usleep(20'000);
  }
  throw std::runtime_error("a server for the tests did not start");
}

Server::Server() {
  WriteFile(folder_ / "config.xml",
            fmt::format("<clickhouse><users_config>{}</users_config></clickhouse>", folder_ / "users.xml"));
  const auto user = [](const char* name, const char* password) {
    return fmt::format(
        "<{0}><password>{1}</password><profile>default</profile><quota>default</quota>"
        "<networks><ip>::/0</ip></networks></{0}>",
        name, password);
  };
  WriteFile(
      folder_ / "users.xml",
      fmt::format(
          "<clickhouse><profiles><default/></profiles><quotas><default/></quotas><users>{}{}</users></clickhouse>",
          user("default", ""), user(kUser, kPassword)));
  process_ = std::make_unique<Process>(std::vector{Built("clickhouse_server"), folder_.path(), std::to_string(port_)});
  WaitForPort(port_);
  store_ = OpenHttpStore({url()});
}

std::string Server::url() const { return fmt::format("http://{}:p%40ss%2Fword@127.0.0.1:{}", kUser, port_); }

}  // namespace weft
