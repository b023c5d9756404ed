// Which top-level namespaces are indexed, since when, and when a disabled one leaves the graph.
#pragma once

#include <map>

#include "lake/reader.h"
#include "ontology/ontology.h"

namespace weft {

// What the graph remembers of one.
struct NamespaceState {
  bool enabled = false;
  Micros changed_at = 0;  // The watermark of the first pass that saw it so.
};

using NamespaceStates = std::map<Id, NamespaceState>;

// Those that are enrolled, and are top-level now.
Ids EnabledRoots(LakeReader& lake);

NamespaceStates ReadNamespaceStates(const Database& graph);
Ids EnabledIn(const NamespaceStates& states);
// Notes those that were enabled or disabled since the last pass. Call it before any graph row is written.
NamespaceStates RecordNamespaceStates(const Database& graph, const Ids& enabled, Micros watermark);

struct Purge {
  Micros due = 0;
  bool done = false;

  bool operator==(const Purge&) const = default;
};

std::map<Id, Purge> ReadPurges(const Database& graph);

// A disabled namespace is due `grace` after its enrolment's tombstone: no tombstone, no purge. One that became a
// subgroup is due at once, since its rows now lie under another. Enabling cancels either. Returns the roots that are
// due and not yet purged.
Ids SchedulePurges(LakeReader& lake, const Database& graph, const NamespaceStates& states, Micros now, Micros grace);
void PurgeNamespaces(const Database& graph, const Ontology& ontology, const Ids& due);

}  // namespace weft
