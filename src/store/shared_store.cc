#include "store/shared_store.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <thread>

#include "base/error.h"
#include "base/log.h"
#include "base/pause.h"
#include "store/local_socket.h"

namespace weft {
namespace {

// The greeting holds the protocol's version. Its connection stays open for as long as the guest does.
constexpr std::string_view kGreeting = "hello 2";
constexpr std::string_view kFailure = "failure";
constexpr std::chrono::seconds kFarewell(30);

void SendSql(const LocalSocket& socket, const Sql& sql) {
  socket.Send(sql.text());
  socket.Send(std::to_string(sql.pace().block_rows));
  socket.Send(std::to_string(sql.pace().threads));
  for (const auto& binding : sql.bindings()) {
    for (const std::string* part : {&binding->name, &binding->structure, &binding->data}) socket.Send(*part);
  }
  socket.Send("");
}

Sql ReceiveSql(const LocalSocket& socket) {
  std::string text = socket.Receive();
  const Pace pace{std::stoull(socket.Receive()), std::stoull(socket.Receive())};
  std::vector<Binding> bindings;
  for (std::string name; !(name = socket.Receive()).empty();)
    bindings.push_back({name, socket.Receive(), socket.Receive()});
  return Sql::Received(std::move(text), std::move(bindings)).At(pace);
}

class Host : public ForwardingStore {
 public:
  Host(std::unique_ptr<Store> store, const std::string& folder)
      : ForwardingStore(*store), store_(std::move(store)), listener_(LocalSocket::Listen(folder)) {}

  ~Host() override {
    closing_ = true;
    for (const auto deadline = Clock::now() + kFarewell; guests_ > 0 && Clock::now() < deadline;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    listener_.Shutdown();
    acceptor_.join();
    for (const Call& call : calls_) call.socket.Shutdown();
    // The query of a guest that has gone would hold up its thread for as long as it runs.
    try {
      if (!std::ranges::all_of(calls_, [](const Call& call) { return call.ended.load(); }))
        store_->Execute("KILL QUERY WHERE query_id != queryID() ASYNC");
    } catch (const Error& error) {
      Trace(error.what());
    }
  }

  [[nodiscard]] bool shared() const override { return true; }

 private:
  struct Call {
    explicit Call(LocalSocket accepted) : socket(std::move(accepted)) {}

    LocalSocket socket;
    std::atomic<bool> ended = false;
    std::jthread thread;
  };

  void Accept() {
    while (std::optional<LocalSocket> socket = listener_.Accept()) {
      calls_.remove_if([](const Call& call) { return call.ended.load(); });
      Call& call = calls_.emplace_back(std::move(*socket));
      call.thread = std::jthread([this, &call] {
        try {
          Serve(call.socket);
        } catch (const std::exception& error) {
          Trace(error.what());  // The guest has gone.
        }
        call.socket.Shutdown();
        call.ended = true;
      });
    }
  }

  void Serve(const LocalSocket& socket) {
    const std::string verb = socket.Receive();
    if (verb.starts_with("hello")) return Greet(socket);
    std::vector<std::string> outcome;
    try {
      outcome = {std::to_string(Perform(verb, socket))};
    } catch (const Error& error) {
      const Problem& problem = error.problem();
      outcome = {std::string(kFailure), problem.what, problem.cause, problem.fix, problem.may_pass ? "1" : ""};
    }
    socket.Send("");
    for (const std::string& part : outcome) socket.Send(part);
  }

  void Greet(const LocalSocket& socket) {
    if (closing_) return;
    ++guests_;
    const std::shared_ptr<void> leaves(nullptr, [&](void* /*unused*/) { --guests_; });
    socket.Send(kGreeting);
    std::ignore = socket.Receive();
  }

  std::uint64_t Perform(const std::string& verb, const LocalSocket& socket) {
    const auto send = [&](std::string_view chunk) {
      if (!chunk.empty()) socket.Send(chunk);
    };
    if (verb == "run") return Run(ReceiveSql(socket));
    if (verb == "write") {
      const std::string insert = socket.Receive();
      return Write(insert, socket.Receive(), [&] { return socket.Receive(); });
    }
    if (verb == "render") {
      Render({socket.Receive(), socket.Receive(), socket.Receive()}, send);
      return 0;
    }
    const std::unique_ptr<ByteSource> answer = Select(ReceiveSql(socket));
    for (Bytes chunk; answer->Fill(chunk); chunk.Clear()) send(chunk.view());
    return 0;
  }

  std::unique_ptr<Store> store_;
  LocalSocket listener_;
  std::atomic<bool> closing_ = false;
  std::atomic<int> guests_ = 0;
  std::list<Call> calls_;
  std::jthread acceptor_{[this] { Accept(); }};
};

class Reply : public ByteSource {
 public:
  explicit Reply(LocalSocket socket) : socket_(std::move(socket)) {}

  [[nodiscard]] const LocalSocket& socket() const { return socket_; }

  bool Fill(Bytes& buffer) override {
    if (rows_) return false;
    const std::string chunk = socket_.Receive();
    buffer.Append(chunk);
    if (!chunk.empty()) return true;
    const std::string outcome = socket_.Receive();
    if (outcome == kFailure) {
      throw Error({.what = socket_.Receive(),
                   .cause = socket_.Receive(),
                   .fix = socket_.Receive(),
                   .may_pass = !socket_.Receive().empty()});
    }
    rows_ = std::stoull(outcome);
    return false;
  }

  std::uint64_t Drain(const TextSink& sink = nullptr) {
    for (Bytes chunk; Fill(chunk); chunk.Clear()) sink(chunk.view());
    return rows_.value_or(0);
  }

 private:
  LocalSocket socket_;
  std::optional<std::uint64_t> rows_;
};

class Guest : public Store {
 public:
  Guest(std::string folder, LocalSocket presence) : folder_(std::move(folder)), presence_(std::move(presence)) {}

  std::unique_ptr<ByteSource> Select(const Sql& select) override {
    std::unique_ptr<Reply> reply = Ask("select");
    SendSql(reply->socket(), select);
    return reply;
  }

  void Render(const UserQuery& query, const TextSink& sink) override {
    const std::unique_ptr<Reply> reply = Ask("render");
    for (const std::string* part : {&query.text, &query.database, &query.format}) reply->socket().Send(*part);
    reply->Drain(sink);
  }

  [[nodiscard]] bool shared() const override { return true; }

 protected:
  std::uint64_t Run(const Sql& statement) override {
    const std::unique_ptr<Reply> reply = Ask("run");
    SendSql(reply->socket(), statement);
    return reply->Drain();
  }

  std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) override {
    const std::unique_ptr<Reply> reply = Ask("write");
    reply->socket().Send(insert);
    for (std::string block = std::move(first);; block = rest()) {
      try {
        reply->socket().Send(block);
      } catch (const Error&) {
        break;  // The host stopped reading, and its reply says why.
      }
      if (block.empty()) break;
    }
    return reply->Drain();
  }

 private:
  [[nodiscard]] std::unique_ptr<Reply> Ask(std::string_view verb) const {
    std::optional<LocalSocket> socket = LocalSocket::Connect(folder_);
    if (!socket)
      throw Error({.what = "the weft command that shared the store has ended", .fix = "run this command again"});
    socket->Send(verb);
    return std::make_unique<Reply>(std::move(*socket));
  }

  std::string folder_;
  LocalSocket presence_;
};

}  // namespace

std::unique_ptr<Store> ShareStore(std::unique_ptr<Store> store, const std::string& folder) {
  return std::make_unique<Host>(std::move(store), folder);
}

std::unique_ptr<Store> JoinSharedStore(const std::string& folder) {
  std::optional<LocalSocket> socket = LocalSocket::Connect(folder);
  if (!socket) return nullptr;
  std::string greeting;
  try {
    socket->Send(kGreeting);
    greeting = socket->Receive();
  } catch (const Error&) {
    return nullptr;  // It is closing.
  }
  if (greeting == kGreeting) return std::make_unique<Guest>(folder, std::move(*socket));
  throw Error({.what = "another version of weft holds the store at " + folder, .fix = "restart it with this one"});
}

}  // namespace weft
