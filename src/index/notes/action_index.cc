#include "index/notes/action_index.h"

namespace weft {

void ActionIndex::Look(const Column& notes, std::size_t rows, std::vector<Action>& actions) const {
  constexpr std::size_t kLookAhead = 16;
  actions.assign(rows, kNoAction);
  if (pages_.empty()) return;
  for (std::size_t row = 0; row < rows; ++row) {
    if (row + kLookAhead < rows) pages_.prefetch(notes.Int(row + kLookAhead) >> kPageBits);
    const Id note = notes.Int(row);
    const auto page = pages_.find(note >> kPageBits);
    if (page != pages_.end()) actions[row] = page->second.actions[note & kPageMask];
  }
}

void ActionIndex::Load(LakeReader& lake, const Ids* notes) {
  if (lake.Size(kNoteMetadata) == 0) return;
  const Sql rows = lake.Live(kNoteMetadata, notes == nullptr ? Sql() : Sql::In("note_id", *notes));
  std::vector<Id> described_twice;
  std::vector<Action> actions;
  lake.store().ForEachBlock({"SELECT note_id, toLowCardinality(ifNull(action, '')) FROM {}", {rows}},
                            [&](const Block& block) {
                              actions.clear();
                              for (std::size_t word = 0; word < block[1].word_count(); ++word)
                                actions.push_back(FindAction(block[1].Word(word)));
                              Page* page = nullptr;
                              for (Id row = 0, page_key = 0; row < static_cast<Id>(block.rows); ++row) {
                                const Id note = block[0].Int(row);
                                if (page == nullptr || note >> kPageBits != page_key)
                                  page = &pages_[page_key = note >> kPageBits];
                                Action& action = page->actions[note & kPageMask];
                                if (action != kNoAction) described_twice.push_back(note);
                                if (const Action given = actions[block[1].Code(row)]; given != kNoAction)
                                  action = given;
                                if (action == kUnknownAction) ++unknown_[std::string(block[1].Text(row))];
                              }
                            });
  if (described_twice.empty()) return;
  const Sql newest(
      "SELECT note_id, argMax(action, (_siphon_replicated_at, id)) FROM {} WHERE action != '' GROUP BY note_id",
      {lake.Live(kNoteMetadata, {"note_id IN {}", {Sql::Set(ToIds(std::move(described_twice)))}})});
  lake.store().ForEachRow(newest, [&](const Row& row) {
    pages_[row.Int(0) >> kPageBits].actions[row.Int(0) & kPageMask] = FindAction(row.View(1));
  });
}

}  // namespace weft
