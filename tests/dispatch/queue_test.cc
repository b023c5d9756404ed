#include <nlohmann/json.hpp>

#include "base/text.h"
#include "dispatch/jetstream.h"
#include "support/exports.h"
#include "support/service.h"
#include "support/stores.h"

namespace weft {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

const Message follow{"sdlc.entity.indexing.requested.Job", "{}"}, cleanup{"sdlc.background.requested.cleanup", "{}"};

Json Ask(const NatsServer& server, const std::string& api, const Json& body = nullptr) {
  return Json::parse(NatsConnection({server.url()}).Request("$JS.API." + api, body.is_null() ? "" : body.dump()).data);
}

std::unique_ptr<Delivery> Next(Queue& queue, int seconds = 5) {
  std::unique_ptr<Delivery> delivery;
  if (!Eventually([&] { return (delivery = queue.Take(true)) != nullptr; }, seconds))
    throw std::runtime_error("no message");
  return delivery;
}

TEST(Queue, ASubjectHoldsOneMessageUntilItIsSettledEitherWay) {
  const NatsServer server;
  for (const auto& queue : {OpenLocalQueue(), OpenJetStream({server.url()})}) {
    for (const Verdict verdict : {Verdict::kDone, Verdict::kTerminate, Verdict::kDone}) {
      EXPECT_TRUE(Eventually([&] { return queue->Publish(follow); }, 2));
      EXPECT_FALSE(queue->Publish(follow));
      Next(*queue)->Settle(Verdict::kRetry);
      const std::unique_ptr<Delivery> again = Next(*queue);
      EXPECT_EQ(again->message.subject, follow.subject);
      EXPECT_EQ(again->number, 2);
      EXPECT_FALSE(queue->Publish(follow));
      again->Settle(verdict);
    }
    EXPECT_TRUE(queue->Publish(cleanup));
    EXPECT_EQ(queue->Take(false), nullptr);
    EXPECT_EQ(Next(*queue)->message.payload, "{}");
  }
}

TEST(JetStream, AnEarlierStreamIsUpdatedAndConsumersHaveTheRunbooksNames) {
  const NatsServer server;
  Ask(server, "STREAM.CREATE.GKG_INDEXER",
      {{"name", "GKG_INDEXER"},
       {"retention", "workqueue"},
       {"subjects", {"code.>", "sdlc.global.indexing.requested"}}});
  EXPECT_EQ(OpenJetStream({.url = server.url(), .consumer_name = "gkg-indexer"})->Take(true), nullptr);
  const Json config = Ask(server, "STREAM.INFO.GKG_INDEXER")["config"];
  EXPECT_EQ(config["max_msgs_per_subject"], 1);
  EXPECT_EQ(config["discard"], "new");
  EXPECT_THAT(config["subjects"].get<Lines>(),
              testing::IsSupersetOf({"code.>", "sdlc.namespace.indexing.requested.*.*"}));
  EXPECT_THAT(Ask(server, "CONSUMER.NAMES.GKG_INDEXER")["consumers"].get<Lines>(),
              testing::IsSupersetOf({"gkg-indexer-sdlc-global-indexing-requested",
                                     "gkg-indexer-sdlc-namespace-indexing-requested-wildcard-wildcard",
                                     "gkg-indexer-sdlc-namespace-deletion-requested-wildcard",
                                     "gkg-indexer-sdlc-entity-indexing-requested-deep"}));
}

TEST(JetStream, AStreamThatIsNoWorkQueueStopsTheStart) {
  const NatsServer server;
  Ask(server, "STREAM.CREATE.GKG_INDEXER", {{"name", "GKG_INDEXER"}, {"subjects", {"sdlc.>"}}});
  const Outcome outcome =
      Process({Built("weft"), "run", "--clickhouse", SharedServer().url(), "--nats", server.url()}).Wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("its retention is \"limits\""));
}

TEST(JetStream, WorkersShareEphemeralConsumersAndOnlyAnUnattendedMessageComesAgain) {
  const NatsServer server;
  const auto first = OpenJetStream({server.url()}), second = OpenJetStream({server.url()});
  first->Publish(follow);
  const std::unique_ptr<Delivery> attended = Next(*first);
  first->Publish(cleanup);
  Next(*first);
  std::unique_ptr<Delivery> again;
  ASSERT_TRUE(Eventually(
      [&] {
        attended->KeepAlive();
        return (again = second->Take(true)) != nullptr;
      },
      30));
  EXPECT_EQ(again->message.subject, cleanup.subject);
  EXPECT_EQ(second->Take(true), nullptr);
}

TEST(JetStream, CredentialsAndCertificatesAreChecked) {
  const TempFolder keys;
  Shell(keys.path(),
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert "
        "-subj /CN=localhost -addext subjectAltName=DNS:localhost -days 1");
  const NatsServer server({"--user", "weft", "--pass", "s3cret", "--tlsverify", "--tlscert", keys / "cert", "--tlskey",
                           keys / "key", "--tlscacert", keys / "cert"});
  const NatsOptions right{.url = ReplaceAll(server.url(), "nats://127.0.0.1", "tls://localhost"),
                          .user = "weft",
                          .password = "s3cret",
                          .ca_file = keys / "cert",
                          .cert_file = keys / "cert",
                          .key_file = keys / "key"};
  const auto error = [&](std::string NatsOptions::* field, const std::string& value) {
    NatsOptions options = right;
    options.*field = value;
    return ErrorOf([&] { OpenJetStream(options)->Check(); });
  };
  EXPECT_EQ(error(&NatsOptions::user, "weft"), "no error");
  EXPECT_THAT(error(&NatsOptions::password, "wr0ng"),
              testing::AllOf(HasSubstr("refused the credentials"), testing::Not(HasSubstr("wr0ng"))));
  EXPECT_THAT(error(&NatsOptions::ca_file, ""), HasSubstr("nats.ca_file"));
  EXPECT_THAT(error(&NatsOptions::url, ReplaceAll(server.url(), "nats:", "tls:")), HasSubstr("nats.ca_file"))
      << "another name";
  EXPECT_NE(error(&NatsOptions::cert_file, ""), "no error");
}

}  // namespace
}  // namespace weft
