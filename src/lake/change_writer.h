// Writes a stream of changes to one lake table, from values as PostgreSQL prints them.
// The caller gives each change a version above all earlier ones.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>

#include "lake/schema.h"
#include "store/block_writer.h"

namespace weft {

struct TextValue {
  // An unchanged value is one that the row already had.
  enum class State : std::uint8_t { kAbsent, kNull, kUnchanged, kText };

  State state = State::kAbsent;
  std::string_view text;
};

// One for each column of the lake's table.
using TextRow = std::vector<TextValue>;

class ChangeWriter {
 public:
  using Key = std::pair<Id, Id>;
  // Stamps a row on its way in.
  using Stamper = std::function<void(TextRow& row)>;

  ChangeWriter(Database lake, const LakeTable& table, Stamper stamper);

  [[nodiscard]] Key KeyOf(const TextRow& row) const;

  void Insert(TextRow& row, Micros version);
  void Update(const Key& before, TextRow& row, Micros version);
  void Delete(const Key& key, Micros version);
  // Makes all that was given durable.
  void Flush();
  // Deletes every row that no change since `version` has written.
  void DeleteOlder(Micros version);

  // Writes rows until `next` gives null, with no more in memory than a block.
  void Load(const std::function<TextRow*()>& next, Micros version);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  enum class Kind : std::uint8_t { kText, kNumber, kTime, kDate, kNumbers };

  struct Slot {
    Kind kind = Kind::kText;
    bool nullable = false;
    std::optional<std::string> fallback;
  };

  // A row that waits for its unchanged values.
  struct Incomplete {
    Key before;
    Micros version = 0;
    std::vector<std::pair<TextValue::State, std::string>> values;
  };

  void Encode(TextRow& row, Micros version);
  bool TryEncode(std::size_t column, std::string_view text);
  void Send(const BlockSource& blocks);
  void ReadBack(const absl::flat_hash_map<Key, Incomplete*>& wanted);
  void Complete();
  void Bury(const Sql& join, const Sql& condition, const Sql& version);

  Database lake_;
  const LakeTable& table_;
  Stamper stamper_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> key_;
  BlockWriter block_;
  std::size_t bytes_ = 0;
  bool created_ = false;
  absl::flat_hash_map<Key, Micros> replaced_;  // The last version of each row that may have an older one.
  absl::flat_hash_map<Key, Incomplete> incomplete_;
};

}  // namespace weft
