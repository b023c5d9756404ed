#include "store/local_socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>

#include "base/error.h"

namespace weft {
namespace {

// An address holds about 100 bytes, so the folder is reached through a descriptor.
template <class Action>
bool AtAddress(const std::string& folder, Action action) {
  const int directory = open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  sockaddr_un address{.sun_family = AF_UNIX};
  ("/proc/self/fd/" + std::to_string(directory) + "/weft.sock").copy(address.sun_path, sizeof address.sun_path - 1);
  const bool done = directory >= 0 && action(reinterpret_cast<const sockaddr*>(&address), address.sun_path);
  const int cause = errno;
  close(directory);
  errno = cause;
  return done;
}

template <class Byte, class Call>
void Transfer(Byte* data, std::size_t size, Call call) {
  while (size > 0) {
    const ssize_t moved = call(data, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) {
      throw Error({.what = "the weft command that shared the store has ended", .fix = "run this command again"});
    }
    data += moved;
    size -= moved;
  }
}

}  // namespace

LocalSocket::~LocalSocket() {
  if (descriptor_ >= 0) close(descriptor_);
}

LocalSocket LocalSocket::Listen(const std::string& folder) {
  LocalSocket listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const bool listens = AtAddress(folder, [&](const sockaddr* address, const char* path) {
    unlink(path);
    return bind(listener.descriptor_, address, sizeof(sockaddr_un)) == 0 && chmod(path, 0600) == 0 &&
           listen(listener.descriptor_, SOMAXCONN) == 0;
  });
  if (listens) return listener;
  throw Error({.what = "cannot share the store at " + folder,
               .cause = std::strerror(errno),
               .fix = "give --data a folder on a local disk"});
}

std::optional<LocalSocket> LocalSocket::Connect(const std::string& folder) {
  LocalSocket client(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const bool connected = AtAddress(folder, [&](const sockaddr* address, const char* /*path*/) {
    return connect(client.descriptor_, address, sizeof(sockaddr_un)) == 0;
  });
  return connected ? std::optional(std::move(client)) : std::nullopt;
}

std::optional<LocalSocket> LocalSocket::Accept() const {
  for (;;) {
    LocalSocket client(accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC));
    if (client.descriptor_ < 0 && errno == EINVAL) return std::nullopt;
    ucred peer{};
    socklen_t size = sizeof peer;
    const bool known = getsockopt(client.descriptor_, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    if (known && (peer.uid == geteuid() || peer.uid == 0)) return client;
    usleep(10'000);
  }
}

void LocalSocket::Shutdown() const { shutdown(descriptor_, SHUT_RDWR); }

void LocalSocket::Send(std::string_view text) const {
  const auto write = [&](const char* data, std::size_t size) { return send(descriptor_, data, size, MSG_NOSIGNAL); };
  const std::uint64_t size = text.size();
  Transfer(reinterpret_cast<const char*>(&size), sizeof size, write);
  Transfer(text.begin(), size, write);
}

std::string LocalSocket::Receive() const {
  const auto read = [&](char* data, std::size_t size) { return recv(descriptor_, data, size, 0); };
  std::uint64_t size = 0;
  Transfer(reinterpret_cast<char*>(&size), sizeof size, read);
  std::string text(size, '\0');
  Transfer(text.data(), size, read);
  return text;
}

}  // namespace weft
