// One connection to a NATS server. It is never reopened: whoever meets an error drops it.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace weft {

struct NatsOptions {
  std::string url;  // One or more, with commas between.
  std::string user, password, token, credentials_file;
  std::string ca_file, cert_file, key_file;
  std::string consumer_name;  // Empty for ephemeral consumers.
  std::int64_t stream_replicas = 1;
};

struct NatsReply {
  std::string subject;
  std::string reply_to;  // Empty in an answer that is only a status.
  std::string data;
};

// Thread-safe. Every failure throws an Error, which may pass unless the server refused this client.
class NatsConnection {
 public:
  explicit NatsConnection(const NatsOptions& options);
  ~NatsConnection();

  void Publish(const std::string& subject, std::string_view data);
  // Waits up to 3 s for the first answer, whatever its subject.
  NatsReply Request(const std::string& subject, std::string_view data);
  // `heard` runs on another thread, also for a moment after this object has gone.
  void Listen(const std::string& subject, std::function<void()> heard);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
