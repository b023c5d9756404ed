#include "dispatch/requests.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace weft {
namespace {

using Kind = Request::Kind;
using Words = std::vector<std::string_view>;

constexpr std::string_view kGlobal = "sdlc.global.indexing.requested";
constexpr std::string_view kNamespace = "sdlc.namespace.indexing.requested.";
constexpr std::string_view kDeletion = "sdlc.namespace.deletion.requested.";
constexpr std::string_view kEntity = "sdlc.entity.indexing.requested.";
constexpr std::string_view kLoad = "sdlc.background.requested.load.";
constexpr std::string_view kAudit = "sdlc.background.requested.audit.";
constexpr std::string_view kCleanup = "sdlc.background.requested.cleanup";
constexpr std::string_view kUpgrade = "sdlc.background.requested.upgrade";

Id Number(std::string_view word, Id least = 1) {
  const Id number = ParseInteger(word).value_or(-1);
  if (number < least) throw BadRecord("the subject has no id where one belongs");
  return number;
}

std::string PipelineNamed(std::string_view name) {
  if (std::ranges::count(Ontology::Builtin().pipelines(), name, &Pipeline::name) == 0)
    throw BadRecord("it names no known pipeline");
  return std::string(name);
}

std::vector<std::string> Targets(const JsonObject& payload, bool global) {
  std::vector<std::string> wanted, names;
  for (const std::string_view target : payload.Texts("targets")) wanted.push_back(PipelineNamed(target));
  for (const Pipeline& pipeline : Ontology::Builtin().pipelines()) {
    if (pipeline.global() == global && (wanted.empty() || std::ranges::count(wanted, pipeline.name) > 0))
      names.push_back(pipeline.name);
  }
  return names;
}

Request ReadSubject(std::string_view subject, const JsonObject& payload) {
  Words words;
  const auto under = [&](std::string_view prefix, std::size_t least_words) {
    if (subject.starts_with(prefix)) words = Split(subject.substr(prefix.size()), '.');
    return subject.starts_with(prefix) && words.size() >= least_words;
  };
  if (subject == kGlobal) return {Kind::kFollow, Targets(payload, true)};
  if (subject == kCleanup) return {Kind::kCleanup};
  if (subject == kUpgrade) return {Kind::kWholePass};
  if (under(kDeletion, 1)) return {Kind::kWholePass, {}, Number(words[0])};
  if (under(kNamespace, 2)) return {Kind::kFollow, Targets(payload, false), Number(words[1])};
  if (under(kEntity, 3)) return {Kind::kFollow, {PipelineNamed(words[0])}, Number(words[2])};
  if (under(kEntity, 1) && words.size() == 1) return {Kind::kFollow, {PipelineNamed(words[0])}};
  if (under(kAudit, 1)) return {Kind::kAudit, {PipelineNamed(words[0])}};
  if (under(kLoad, 3) && words[2].starts_with('p')) {
    return {Kind::kLoadPart,
            {PipelineNamed(words[0])},
            Number(words[1]),
            Number(words[2].substr(1, words[2].find("of") - 1), 0)};
  }
  throw BadRecord("its subject asks for nothing that weft does");
}

}  // namespace

// The payload's watermark is not used: only the lake's own clock says how far a pass has read.
Request ReadRequest(const Message& message) {
  JsonParser parser;
  const JsonObject payload = parser.Parse(message.payload);
  Request request = ReadSubject(message.subject, payload);
  for (const char* key : {"namespace", "namespace_id"}) {
    if (const std::optional<Id> named = payload.Int(key); named && named != request.root) {
      throw BadRecord("its subject and its payload name different namespaces");
    }
  }
  return request;
}

std::vector<Message> MessagesFor(const Backlog& backlog, Micros now) {
  std::vector<Message> messages;
  const auto add = [&](std::string_view prefix, const std::string& rest = "", const std::string& fields = "") {
    messages.push_back({std::string(prefix) + rest, fmt::format(R"({{{}"watermark":"{}"}})", fields, FormatTime(now))});
  };
  std::vector<std::string> globals;
  for (const Pipeline* pipeline : backlog.to_follow) {
    pipeline->global() ? globals.push_back(JsonString(pipeline->name)) : add(kEntity, pipeline->name);
  }
  if (!globals.empty()) add(kGlobal, "", fmt::format(R"("targets":[{}],)", Join(globals)));
  for (const auto& [pipeline, root, index, count] : backlog.parts)
    add(kLoad, fmt::format("{}.{}.p{}of{}", pipeline->name, root, index, count));
  // One whole pass purges all that are due.
  if (!backlog.to_purge.empty())
    add(kDeletion, std::to_string(backlog.to_purge.front()),
        fmt::format(R"("namespace_id":{},)", backlog.to_purge.front()));
  if (backlog.upgrade_to_finish) add(kUpgrade);
  if (backlog.cleanup_due) add(kCleanup);
  if (backlog.to_audit != nullptr) add(kAudit, backlog.to_audit->name);
  return messages;
}

}  // namespace weft
