// Publishes the log as identity_persons, which readers see whole or not at all, and resolves persons from that.
#pragma once

#include "persons/journal.h"

namespace weft {

struct SyncOptions {
  bool force = false;            // Publish an empty log, or over a snapshot of another log.
  bool reset_watermark = false;  // Publish over a snapshot that is stamped later.
  // What asked for an automatic publish, which waits for the lock and skips a copy that would change nothing.
  std::string trigger;
  std::optional<Uuid> tenant;
};

// Returns the journal's summary.
Json Sync(const Identity& identity, const SyncOptions& options);

// Throws a kRefused Error if publishing this log would replace what another one published.
void RequireOwnSnapshot(const Database& database, LogConnection& log);

// For after a seed or a correction. Being busy or refused is logged, since the next publish makes up for it.
void PublishAfter(const Identity& identity, const std::string& trigger, const Uuid& tenant, bool force = false);

}  // namespace weft
