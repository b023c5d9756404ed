// The queue as GitLab's stream GKG_INDEXER, with one consumer a lane.
#pragma once

#include "dispatch/nats_connection.h"
#include "dispatch/queue.h"

namespace weft {

// Connects on first use, and then makes the stream and consumers that are missing, as after a server lost its store.
std::unique_ptr<Queue> OpenJetStream(const NatsOptions& options);

}  // namespace weft
