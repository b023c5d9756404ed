// Puts whole projects in the lake.
#pragma once

#include <cstdint>
#include <vector>

#include "sources/project_load.h"
#include "sources/registry.h"

namespace weft {

// A pull holds this lease throughout, and the lake's own only for each batch. Other sources take both, in that order.
constexpr const char* kPullLease = "+pull";
constexpr const char* kPulledGroupRows = "weft_pulled_group_rows";

// Makes the lake hold exactly these rows for these projects, which `registry` has admitted.
// Returns the number of versions written. After a crash, publishing the same again finishes the job.
std::uint64_t Publish(const Database& lake, Registry& registry, std::vector<ProjectLoad>& projects);

// Gives a condition on a table's rows, or nothing to leave them all.
using Narrowing = std::function<Sql(const std::string& table)>;

// Replaces only the project's rows that `narrow` picks. The registry and what is shared are the caller's to publish.
std::uint64_t PublishPart(const Database& lake, ProjectLoad& project, const Narrowing& narrow);

// Brings up to date what follows from the rows of several projects: closings, and their groups' labels and milestones.
std::uint64_t PublishShared(const Database& lake, const std::string& url);

// Removes its rows. Its path stays known, so that references to it are still told apart.
void RemoveProject(const Database& lake, Id project);

void EmptyLakeAndGraph(const Database& lake, const Database& graph);

}  // namespace weft
