#include "index/notes/action_index.h"

#include "notes/templates.h"
#include "store/block_writer.h"

namespace weft {
namespace {

// The metadata that has, or had, one of these notes.
RowFilter RowsOf(const LakeReader& lake, const Ids& notes) {
  const Sql ids("SELECT id FROM {} WHERE {}", {lake.Versions(kNoteMetadata), Sql::SoughtIn("note_id", notes)});
  return RowFilter::OnId(Sql::SoughtIn("id", lake.store().SelectIds(ids)));
}

}  // namespace

ActionSet ActionsThatMatter(const NoteOptions& options) {
  ActionSet matter{};
  matter[kNoAction] = options.mode != NoteMode::kMetadata;
  for (const Template& known : Templates()) {
    matter[FindAction(known.action)] |=
        known.meaning != Meaning::kNothing && !options.actions_off.contains(std::string(known.action));
  }
  return matter;
}

void ActionIndex::Load(LakeReader& lake, const Ids* notes) {
  if (lake.Size(kNoteMetadata) == 0) return;
  actions_.Expect(notes == nullptr ? lake.Size(kNoteMetadata) : notes->size());
  std::vector<Id> described_twice;
  std::vector<Action> of_word;
  const auto take = [&](const Block& block) {
    of_word.clear();
    for (std::size_t word = 0; word < block[1].word_count(); ++word) of_word.push_back(FindAction(block[1].Word(word)));
    for (std::size_t row = 0; row < block.rows; ++row) {
      const Id note = block[0].Int(row);
      Action& action = actions_[note];
      if (action != kNoAction) described_twice.push_back(note);
      if (const Action given = of_word[block[1].Code(row)]; given != kNoAction) action = given;
      if (action == kUnknownAction) ++unknown_[std::string(block[1].Text(row))];
    }
  };
  const Sql rows = lake.Live(kNoteMetadata, notes == nullptr ? RowFilter() : RowsOf(lake, *notes));
  lake.store().ForEachBlock({"SELECT note_id, toLowCardinality(ifNull(action, '')) FROM {}", {rows}}, take);
  if (described_twice.empty()) return;
  const Sql newest(
      "SELECT note_id, argMax(action, (_siphon_replicated_at, id)) FROM {} WHERE action != '' GROUP BY note_id",
      {lake.Live(kNoteMetadata, {"note_id IN {}", {Sql::Set(ToIds(std::move(described_twice)))}})});
  lake.store().ForEachRow(newest, [&](const Row& row) { actions_[row.Int(0)] = FindAction(row.View(1)); });
}

// A bit for each id, set if its note is not wanted. Beyond the array's end the engine reads 0.
Sql ActionIndex::Sieve(const ActionSet& wanted) const {
  // The engine takes no longer array as a constant.
  constexpr std::size_t kBits = 64, kMostWords = 1'000'000;
  const std::span<const Action> actions =
      actions_.lowest().first(std::min(actions_.lowest().size(), kBits * kMostWords));
  if (actions.size() < kSmallTable) return "true";

  BlockWriter row(Columns{{"bits", "Array(Int64)"}});
  for (std::size_t first = 0; first + kBits <= actions.size(); first += kBits) {
    std::uint64_t bits = 0;
    for (std::size_t bit = 0; bit < kBits; ++bit)
      bits |= static_cast<std::uint64_t>(!wanted[actions[first + bit]]) << bit;
    row[0].Add(static_cast<std::int64_t>(bits));
  }
  row[0].EndArray();
  return {
      "bitAnd(assumeNotNull((SELECT bits FROM {}))[bitShiftRight(toUInt64(id), 6) + 1], "
      "bitShiftLeft(toInt64(1), bitAnd(id, 63))) = 0",
      {Sql::Table(row)}};
}

}  // namespace weft
