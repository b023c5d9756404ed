#include "dispatch/jetstream.h"

#include <algorithm>
#include <atomic>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/pause.h"
#include "base/text.h"

namespace weft {
namespace {

using Json = nlohmann::json;
using namespace std::chrono_literals;

constexpr std::int64_t kNanoseconds = 1'000'000'000;
constexpr std::int64_t kAckWaitSeconds = 10;

// JetStream's error codes.
constexpr int kStreamNotFound = 10059, kNotStored = 10077, kFilterTaken = 10100;

int ErrorCode(const Json& answer) { return answer.value("/error/err_code"_json_pointer, 0); }

Json Checked(const Json& answer) {
  if (!answer.contains("error")) return answer;
  throw Error({.what = "NATS JetStream reported an error",
               .cause = answer.value("/error/description"_json_pointer, "no reason given"),
               .fix = "see `nats stream info GKG_INDEXER`; the stream holds nothing that cannot be made again, so it "
                      "can be deleted",
               .may_pass = true});
}

Json Ask(NatsConnection& nats, const std::string& subject, const std::string& body) {
  Json answer = Json::parse(nats.Request(subject, body).data, nullptr, false);
  return answer.is_object() ? answer : Json{{"error", Json::object()}};
}

// Keeps the subjects and limits that others gave it.
void EnsureStream(NatsConnection& nats, std::int64_t replicas) {
  const Json info = Ask(nats, "$JS.API.STREAM.INFO.GKG_INDEXER", "");
  const bool exists = ErrorCode(info) != kStreamNotFound;
  const Json before = exists ? Checked(info).at("config")
                             : Json{{"name", "GKG_INDEXER"},
                                    {"storage", "file"},
                                    {"num_replicas", replicas},
                                    {"max_age", kNanoseconds * 4 * 3600}};
  if (const std::string retention = before.value("retention", "workqueue"); retention != "workqueue") {
    throw Error({.what = "the NATS stream GKG_INDEXER is not a work queue",
                 .cause = "its retention is \"" + retention + "\", and NATS cannot change that",
                 .fix = "delete it with `nats stream rm GKG_INDEXER`, and weft makes it anew"});
  }
  Json config = before;
  config.update(
      {{"retention", "workqueue"}, {"max_msgs_per_subject", 1}, {"discard", "new"}, {"discard_new_per_subject", true}});
  for (const std::string_view lane : kLanes) {
    if (std::ranges::count(config["subjects"], Json(lane)) == 0) config["subjects"].push_back(lane);
  }
  if (config == before) return;
  Checked(Ask(nats, exists ? "$JS.API.STREAM.UPDATE.GKG_INDEXER" : "$JS.API.STREAM.CREATE.GKG_INDEXER", config.dump()));
}

// A work queue allows one consumer a subject, so every worker joins the one that is there.
std::string EnsureConsumer(NatsConnection& nats, std::string_view lane, const std::string& prefix) {
  Json config = {{"filter_subject", lane},
                 {"ack_policy", "explicit"},
                 {"ack_wait", kAckWaitSeconds * kNanoseconds},
                 {"max_deliver", -1},
                 {"inactive_threshold", (prefix.empty() ? 60 : 3600) * kNanoseconds}};
  std::string create = "$JS.API.CONSUMER.CREATE.GKG_INDEXER";
  if (!prefix.empty()) {
    const std::string name =
        prefix + "-" + ReplaceAll(ReplaceAll(ReplaceAll(lane, ".", "-"), "*", "wildcard"), ">", "deep");
    config["durable_name"] = name;
    create = "$JS.API.CONSUMER.DURABLE.CREATE.GKG_INDEXER." + name;
  }
  const Json made = Ask(nats, create, Json{{"stream_name", "GKG_INDEXER"}, {"config", config}}.dump());
  if (ErrorCode(made) == kFilterTaken) {
    const Json list = Checked(Ask(nats, "$JS.API.CONSUMER.LIST.GKG_INDEXER", ""));
    for (const Json& consumer : list.at("consumers")) {
      if (consumer.value("/config/filter_subject"_json_pointer, "") == lane) return consumer.at("name");
    }
  }
  return Checked(made).at("name");
}

struct Pulled : Delivery {
  void KeepAlive() override { nats->Publish(ack_subject, "+WPI"); }
  // Waits for the server, since the subject is busy until then.
  void Settle(Verdict verdict) override {
    nats->Request(ack_subject, verdict == Verdict::kDone ? "+ACK" : verdict == Verdict::kRetry ? "-NAK" : "+TERM");
  }

  std::shared_ptr<NatsConnection> nats;
  std::string ack_subject;
};

// Rung by each publish, which workers overhear. Pulling ahead instead would take messages that they cannot start.
struct Bell {
  std::mutex mutex;
  std::condition_variable_any rung;
  Clock::time_point last;
};

class JetStream : public Queue {
 public:
  explicit JetStream(NatsOptions options) : options_(std::move(options)) {}

  bool Publish(const Message& message) override {
    return Connected([&] {
      const Json answer = Ask(*nats_, message.subject, message.payload);
      // A full or failing stream has the same code.
      const bool busy = ErrorCode(answer) == kNotStored &&
                        answer.value("/error/description"_json_pointer, "").find("per subject") != std::string::npos;
      return !busy && !Checked(answer).empty();
    });
  }

  std::unique_ptr<Delivery> Take(bool background_too) override {
    return Connected([&]() -> std::unique_ptr<Delivery> {
      if (consumers_.empty()) Join();
      for (std::size_t tried = 0; tried < kLanes.size(); ++tried) {
        const std::size_t lane = next_lane_++ % kLanes.size();
        if (lane + 1 == kLanes.size() && !background_too) continue;
        NatsReply reply = nats_->Request("$JS.API.CONSUMER.MSG.NEXT.GKG_INDEXER." + consumers_[lane],
                                         R"({"batch":1,"no_wait":true})");
        if (!reply.reply_to.empty()) return Deliver(std::move(reply));
      }
      return nullptr;
    });
  }

  // A publish is heard a moment before the stream has stored it.
  void Wait(const std::stop_token& stop) override {
    std::unique_lock lock(bell_->mutex);
    const Clock::time_point last = bell_->last;
    bell_->rung.wait_for(lock, stop, Clock::now() - last < 100ms ? 25ms : 1000ms, [&] { return bell_->last != last; });
  }

  void Check() override {
    Connected([&] { return Checked(Ask(*nats_, "$JS.API.STREAM.INFO.GKG_INDEXER", "")); });
  }

 private:
  template <class Action>
  std::invoke_result_t<Action> Connected(Action action) {
    const std::lock_guard lock(mutex_);
    try {
      if (!nats_) {
        nats_ = std::make_shared<NatsConnection>(options_);
        EnsureStream(*nats_, options_.stream_replicas);
      }
      return action();
    } catch (...) {
      nats_.reset();
      consumers_.clear();
      throw;
    }
  }

  void Join() {
    for (const std::string_view lane : kLanes)
      consumers_.push_back(EnsureConsumer(*nats_, lane, options_.consumer_name));
    nats_->Listen("sdlc.>", [bell = bell_] {
      const std::lock_guard lock(bell->mutex);
      bell->last = Clock::now();
      bell->rung.notify_all();
    });
  }

  std::unique_ptr<Delivery> Deliver(NatsReply reply) {
    auto pulled = std::make_unique<Pulled>();
    // $JS.ACK.<stream>.<consumer>.<deliveries>..., with a domain and an account before the stream in the longer form.
    const std::vector<std::string_view> words = Split(reply.reply_to, '.');
    pulled->number = ParseInteger(words.at(words.size() > 9 ? 6 : 4)).value_or(1);
    pulled->message = {std::move(reply.subject), std::move(reply.data)};
    pulled->nats = nats_;
    pulled->ack_subject = reply.reply_to;
    return pulled;
  }

  const NatsOptions options_;
  std::mutex mutex_;
  std::shared_ptr<NatsConnection> nats_;
  std::vector<std::string> consumers_;
  std::size_t next_lane_ = 0;
  std::shared_ptr<Bell> bell_ = std::make_shared<Bell>();
};

}  // namespace

std::unique_ptr<Queue> OpenJetStream(const NatsOptions& options) { return std::make_unique<JetStream>(options); }

}  // namespace weft
