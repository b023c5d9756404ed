#include "dispatch/nats_connection.h"

#include <nats/nats.h>

#include <vector>

#include "base/error.h"
#include "base/ids.h"
#include "base/text.h"

namespace weft {
namespace {

constexpr std::int64_t kTimeoutMilliseconds = 3000;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// The library's own text can quote the address, which can hold a password.
void Check(natsStatus status) {
  if (status == NATS_OK) return;
  const char* detail = nats_GetLastError(nullptr);
  const bool refused = status == NATS_CONNECTION_AUTH_FAILED ||
                       Lower(detail == nullptr ? "" : detail).find("authorization") != std::string::npos;
  const bool insecure =
      status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_REQUIRED || status == NATS_SECURE_CONNECTION_WANTED;
  const bool invalid = status == NATS_INVALID_ARG || status == NATS_ADDRESS_MISSING;
  throw Error(
      {.what = "cannot use the NATS server",
       .cause = refused ? "it refused the credentials" : natsStatus_GetText(status),
       .fix = refused ? "check the settings nats.user and nats.password, nats.token or nats.credentials_file"
              : insecure
                  ? "use tls:// exactly if the server has TLS, and check nats.ca_file, nats.cert_file and nats.key_file"
                  : "check that it is running with JetStream (-js), and that --nats is nats://host:port",
       .may_pass = !refused && !insecure && !invalid});
}

Owned<natsOptions> OptionsFor(const NatsOptions& given) {
  natsOptions* raw = nullptr;
  Check(natsOptions_Create(&raw));
  Owned<natsOptions> options(raw, natsOptions_Destroy);
  std::vector<std::string> urls;
  for (const std::string_view url : Split(given.url, ',')) urls.emplace_back(Trim(url));
  std::vector<const char*> pointers;
  for (const std::string& url : urls) pointers.push_back(url.c_str());
  Check(natsOptions_SetServers(raw, pointers.data(), static_cast<int>(pointers.size())));
  Check(natsOptions_SetName(raw, "weft"));
  Check(natsOptions_SetAllowReconnect(raw, false));
  Check(natsOptions_SetSendAsap(raw, true));
  Check(natsOptions_SetTimeout(raw, kTimeoutMilliseconds));
  Check(natsOptions_SetErrorHandler(raw, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr));
  if (!given.user.empty()) Check(natsOptions_SetUserInfo(raw, given.user.c_str(), given.password.c_str()));
  if (!given.token.empty()) Check(natsOptions_SetToken(raw, given.token.c_str()));
  if (!given.credentials_file.empty())
    Check(natsOptions_SetUserCredentialsFromFiles(raw, given.credentials_file.c_str(), nullptr));
  if (given.url.starts_with("tls://") || !given.ca_file.empty() || !given.cert_file.empty())
    Check(natsOptions_SetSecure(raw, true));
  if (!given.ca_file.empty()) Check(natsOptions_LoadCATrustedCertificates(raw, given.ca_file.c_str()));
  if (!given.cert_file.empty())
    Check(natsOptions_LoadCertificatesChain(raw, given.cert_file.c_str(), given.key_file.c_str()));
  return options;
}

}  // namespace

struct NatsConnection::State {
  Owned<natsConnection> connection{nullptr, natsConnection_Destroy};
  std::vector<Owned<natsSubscription>> listeners;
};

NatsConnection::NatsConnection(const NatsOptions& options) : state_(std::make_unique<State>()) {
  natsConnection* raw = nullptr;
  Check(natsConnection_Connect(&raw, OptionsFor(options).get()));
  state_->connection.reset(raw);
}

NatsConnection::~NatsConnection() = default;

void NatsConnection::Publish(const std::string& subject, std::string_view data) {
  Check(natsConnection_Publish(state_->connection.get(), subject.c_str(), data.begin(), static_cast<int>(data.size())));
}

// The library's own requests match an answer by its subject, and a pulled message keeps the one it was published on.
NatsReply NatsConnection::Request(const std::string& subject, std::string_view data) {
  natsConnection* connection = state_->connection.get();
  const std::string inbox = "_INBOX." + RandomName();
  natsSubscription* raw_subscription = nullptr;
  Check(natsConnection_SubscribeSync(&raw_subscription, connection, inbox.c_str()));
  const Owned<natsSubscription> subscription(raw_subscription, natsSubscription_Destroy);
  Check(natsConnection_PublishRequest(connection, subject.c_str(), inbox.c_str(), data.begin(),
                                      static_cast<int>(data.size())));
  natsMsg* raw = nullptr;
  Check(natsSubscription_NextMsg(&raw, raw_subscription, kTimeoutMilliseconds));
  const Owned<natsMsg> message(raw, natsMsg_Destroy);
  const char* reply_to = natsMsg_GetReply(raw);
  const int size = natsMsg_GetDataLength(raw);
  return {natsMsg_GetSubject(raw), reply_to == nullptr ? "" : reply_to,
          size == 0 ? "" : std::string(natsMsg_GetData(raw), size)};
}

void NatsConnection::Listen(const std::string& subject, std::function<void()> heard) {
  using Callback = std::function<void()>;
  auto callback = std::make_unique<Callback>(std::move(heard));
  const auto on_message = [](natsConnection*, natsSubscription*, natsMsg* message, void* closure) {
    natsMsg_Destroy(message);
    (*static_cast<Callback*>(closure))();
  };
  natsSubscription* raw = nullptr;
  Check(natsConnection_Subscribe(&raw, state_->connection.get(), subject.c_str(), on_message, callback.get()));
  state_->listeners.emplace_back(raw, natsSubscription_Destroy);
  Check(natsSubscription_SetOnCompleteCB(
      raw, [](void* closure) { delete static_cast<Callback*>(closure); }, callback.release()));
}

}  // namespace weft
