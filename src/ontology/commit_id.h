// How a Commit gets its id. Stores hold these ids, so none of this may change.
//
// The id is the project's hash plus the SHA's first eight digits, so that short and full spellings meet, and a
// project's commits sort by SHA. Commits that share seven digits form a *family*, whose key is their id without its
// last four bits: whatever decides between them lies within it. Commits that share eight digits are *twins*, and
// each hashes its whole SHA instead.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/ids.h"
#include "store/sql.h"

namespace weft {

constexpr Id kFirstTwinId = Id{1} << 62;

// The first eight digits of a valid SHA. Seven are read as if a 0 followed.
std::uint32_t ShaPrefix(std::string_view sha);

Id CommitId(Id project, std::uint32_t prefix);
Id TwinId(Id project, std::string_view lower_case_sha);
constexpr Id FamilyOf(Id commit_id) { return commit_id >> 4; }

// CommitId and FamilyOf for the engine. `sha` must not be NULL.
Sql CommitIdSql(const Sql& project, const Sql& sha);
Sql FamilySql(const Sql& commit_id);

}  // namespace weft
