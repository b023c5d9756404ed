// One function for each command. Each prints its result, or throws.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/session.h"
#include "index/indexer.h"
#include "sources/export/importer.h"

namespace weft {

struct GraphSize;
// One line.
std::string Summary(const GraphSize& size);

void RunDemo(Session& session);
void RunImport(Session& session, const ImportOptions& options);

struct IndexScope {
  std::vector<std::string> only;
  std::optional<Id> root;
};

// One pass, with its warnings on standard error.
IndexReport IndexAndWarn(Session& session, const IndexOptions& options);
void RunIndex(Session& session, const IndexScope& scope);
void RunReindex(Session& session, const IndexScope& scope, const std::string& since);
void RunVerify(Session& session, const IndexScope& scope, bool repair);
void RunCleanup(Session& session);
void RunService(Session& session);
void RunMigrate(Session& session);

constexpr std::uint64_t kLinksPerGroup = 20;
// A `limit` of 0 is none.
void RunShow(Session& session, const std::string& reference, std::uint64_t limit);
void RunStatus(Session& session, std::optional<Id> root);
void RunSchema(Session& session, const std::string& name, bool markdown);
void RunListUnresolved(Session& session, std::uint64_t limit);

// A `query` of "-" is read from standard input, as are notes when there are no `files`.
void RunSql(Session& session, std::string query, std::string format);
void RunNotesParse(const std::vector<std::string>& files);

}  // namespace weft
