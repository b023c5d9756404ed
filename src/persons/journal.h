// The record of each sync, seed and correction, and the lock that each runs under.
#pragma once

#include <nlohmann/json.hpp>

#include "base/pause.h"
#include "persons/identity.h"

namespace weft {

using Json = nlohmann::ordered_json;

struct OperationSpec {
  std::string type;
  std::string lock;
  std::chrono::seconds wait{};
  Micros deadline = 0;  // How long it may take.
  Uuid tenant, author;
  Json request;
};

class Operation {
 public:
  // Takes the lock, on a connection used for nothing else, or throws a kBusy Error and leaves no row.
  // Then runs `work`, and records its summary or its failure.
  static Json Run(const Identity& identity, const OperationSpec& spec, const std::function<Json(Operation&)>& work);

  // Throws if the process was asked to stop or time is up. Call it often: it also keeps the lock's connection alive.
  void Continue();
  // Also throws unless the lock is still held.
  void Confirm();

 private:
  Operation(const Identity& identity, const OperationSpec& spec);

  const Identity& identity_;
  const OperationSpec& spec_;
  std::unique_ptr<LogConnection> lock_;
  Clock::time_point began_, confirmed_;
};

struct JournalFilter {
  std::string type;
  Uuid tenant;
  std::optional<Uuid> id;
  std::string status;  // Any that is not a status is no filter.
  std::int64_t limit = 50;
};

// Newest first, each as the HTTP routes give it.
Json ReadJournal(LogConnection& log, const JournalFilter& filter);

}  // namespace weft
