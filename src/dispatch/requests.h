// What each subject asks for. docs/service.md lists them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dispatch/queue.h"
#include "index/backlog.h"

namespace weft {

struct Request {
  // A whole pass is what purges namespaces and ends an upgrade.
  enum class Kind : std::uint8_t { kFollow, kLoadPart, kAudit, kWholePass, kCleanup };

  Kind kind = Kind::kFollow;
  std::vector<std::string> pipelines;
  std::optional<Id> root;
  std::optional<std::size_t> part;
};

// Throws BadRecord for a message that can never be carried out.
Request ReadRequest(const Message& message);

std::vector<Message> MessagesFor(const Backlog& backlog, Micros now);

}  // namespace weft
