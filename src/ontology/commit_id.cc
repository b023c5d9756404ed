#include "ontology/commit_id.h"

#include <string>

namespace weft {
namespace {

// ClickHouse's intHash64.
std::uint64_t IntHash64(std::uint64_t x) {
  x ^= 0x4CF2D2BAAE6DA887ULL;
  x = (x ^ (x >> 33)) * 0xFF51AFD7ED558CCDULL;
  x = (x ^ (x >> 33)) * 0xC4CEB9FE1A85EC53ULL;
  return x ^ (x >> 33);
}

}  // namespace

std::uint32_t ShaPrefix(std::string_view sha) {
  std::uint32_t prefix = 0;
  for (std::size_t i = 0; i < 8; ++i) {
    const unsigned digit = static_cast<unsigned char>(i < sha.size() ? sha[i] : '0');
    prefix = prefix << 4 | ((digit & 15) + 9 * (digit >> 6));
  }
  return prefix;
}

Id CommitId(Id project, std::uint32_t prefix) { return static_cast<Id>(IntHash64(project) >> 7 << 4) + prefix; }

Id TwinId(Id project, std::string_view lower_case_sha) {
  return kFirstTwinId | StableId(std::to_string(project).append("@").append(lower_case_sha));
}

Sql CommitIdSql(const Sql& project, const Sql& sha) {
  return {
      "toInt64(bitShiftLeft(bitShiftRight(intHash64(toInt64({})), 7), 4) + "
      "reinterpretAsUInt32(reverse(unhex(rightPad({}, 8, '0')))))",
      {project, sha}};
}

Sql FamilySql(const Sql& commit_id) { return {"bitShiftRight({}, 4)", {commit_id}}; }

}  // namespace weft
