// A Unix socket that carries strings, between two processes of one user.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace weft {

// Send and Receive throw an Error once the other side is gone.
class LocalSocket {
 public:
  // The socket is a file in `folder`, however long that path is. Connect is empty if nothing listens.
  static LocalSocket Listen(const std::string& folder);
  static std::optional<LocalSocket> Connect(const std::string& folder);

  LocalSocket(LocalSocket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~LocalSocket();

  // Empty after Shutdown. Turns other users away.
  [[nodiscard]] std::optional<LocalSocket> Accept() const;
  // Ends any call that another thread is waiting in.
  void Shutdown() const;

  void Send(std::string_view text) const;
  [[nodiscard]] std::string Receive() const;

 private:
  explicit LocalSocket(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace weft
