#include "store/staging.h"

#include <utility>

#include "base/error.h"
#include "base/log.h"

namespace weft {
namespace {

constexpr std::size_t kMostHeld = std::size_t{4} << 20;

}  // namespace

Staging::Staging(Database database, Columns columns) : database_(std::move(database)), columns_(std::move(columns)) {}

Staging::~Staging() {
  try {
    if (!scratch_.empty()) database_.Drop(scratch_);
  } catch (const Error& error) {
    Trace(error.what());  // The next writer drops it.
  }
}

void Staging::Add(std::string_view block) {
  held_ += block;
  if (held_.size() > kMostHeld) Spill();
}

void Staging::AddAll(const BlockSource& blocks) {
  for (std::string block; !(block = blocks()).empty();) {
    held_ += block;
    if (held_.size() > kMostHeld) return Spill(blocks);
  }
}

void Staging::AddAll(Store& source, const Sql& select) {
  source.ForEachBlock(select, [&](const Block& block) { Add(block.bytes); });
}

void Staging::Shrink() {
  if (held_.size() > kMostHeld / 16) Spill();
}

void Staging::Spill(const BlockSource& more) {
  if (scratch_.empty()) {
    scratch_ = std::string(kPrefix) + RandomName();
    database_.Create();
    database_.store.Execute({"CREATE TABLE {} ({}) ENGINE = Log", {database_.Table(scratch_), Structure(columns_)}});
  }
  database_.store.Insert(database_.Table(scratch_), columns_,
                         [&] { return held_.empty() && more ? more() : std::exchange(held_, {}); });
}

Sql Staging::Rows() {
  if (scratch_.empty()) return Sql::Table(Structure(columns_), held_);
  Spill();
  return database_.Table(scratch_);
}

void Staging::DropLeftovers(const Database& database) {
  for (const std::string& table : database.TableNames()) {
    if (table.starts_with(kPrefix)) database.Drop(table);
  }
}

}  // namespace weft
