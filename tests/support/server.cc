#include "support/server.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unistd.h>

#include <stdexcept>

#include "store/http_store.h"

namespace weft {
namespace {

// Every test on the server then shows that weft pins what it relies on.
constexpr const char* kOddDefaults =
    "<join_use_nulls>1</join_use_nulls><final>1</final><prefer_column_name_to_alias>1</prefer_column_name_to_alias>"
    "<transform_null_in>1</transform_null_in><async_insert>1</async_insert><wait_for_async_insert>0</"
    "wait_for_async_insert>"
    "<session_timezone>Asia/Tokyo</session_timezone><preferred_block_size_bytes>0</preferred_block_size_bytes>"
    "<output_format_native_encode_types_in_binary_format>1</output_format_native_encode_types_in_binary_format>";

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
  const auto user = [](const char* name, const char* password, const char* profile) {
    return fmt::format(
        "<{0}><password>{1}</password><profile>{2}</profile><quota>default</quota>"
        "<networks><ip>::/0</ip></networks></{0}>",
        name, password, profile);
  };
  WriteFile(
      folder_ / "users.xml",
      fmt::format("<clickhouse><profiles><default/><odd>{0}</odd><strict><readonly>1</readonly></strict>"
                  "<lenient>{0}<readonly>2</readonly></lenient><stuck>{0}<readonly>1</readonly></stuck></profiles>"
                  "<quotas><default/></quotas><users>{1}</users></clickhouse>",
                  kOddDefaults,
                  user("default", "", "default") + user(kUser, kPassword, "odd") + user("strict", "", "strict") +
                      user("lenient", "", "lenient") + user("stuck", "", "stuck")));
  Start();
  store_ = OpenHttpStore({url()});
}

void Server::Start() {
  process_ = std::make_unique<Process>(std::vector{Built("clickhouse_server"), folder_.path(), std::to_string(port_)});
  WaitForPort(port_);
}

std::string Server::url() const { return fmt::format("http://{}:p%40ss%2Fword@127.0.0.1:{}", kUser, port_); }

}  // namespace weft
