// Lists that grow side by side in bounded memory, and are then read one at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "base/scratch_file.h"

namespace weft {

// Once adding is over, threads may use different lists at once.
template <class Item>
class Spool {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  // Whenever it holds over `most_bytes`, it moves them all to a file.
  Spool(std::size_t lists, std::size_t most_bytes) : lists_(lists), most_held_(most_bytes / sizeof(Item)) {}

  void AddLists(std::size_t count) { lists_.resize(lists_.size() + count); }
  [[nodiscard]] std::size_t lists() const { return lists_.size(); }
  [[nodiscard]] std::size_t SizeOf(std::size_t list) const { return lists_[list].size; }

  // These return where in the list the items start. Copying an item that was just made stalls the processor.
  template <class... Parts>
  std::size_t Emplace(std::size_t list, Parts... parts) {
    lists_[list].held.emplace_back(parts...);
    return Count(lists_[list], 1);
  }
  std::size_t Add(std::size_t list, std::span<const Item> items) {
    lists_[list].held.insert(lists_[list].held.end(), items.begin(), items.end());
    return Count(lists_[list], items.size());
  }

  // `visit` takes a span of the list's items, and may change them.
  template <class Visit>
  void Edit(std::size_t list, const Visit& visit) {
    List& own = lists_[list];
    if (own.pieces.empty()) return visit(std::span(own.held));
    std::vector<Item> items = Gather(own);
    visit(std::span(items));
    std::span<const Item> rest = items;
    for (const auto& [at, count] : own.pieces) {
      file_->Write(at, std::as_bytes(rest.first(count)));
      rest = rest.subspan(count);
    }
    std::ranges::copy(rest, own.held.begin());
  }

  // Valid as long as `buffer` and the list are.
  std::span<const Item> Read(std::size_t list, std::vector<Item>& buffer) const {
    return lists_[list].pieces.empty() ? lists_[list].held : buffer = Gather(lists_[list]);
  }

  // Leaves the list empty.
  std::vector<Item> Take(std::size_t list) {
    List own = std::exchange(lists_[list], {});
    return own.pieces.empty() ? std::move(own.held) : Gather(own);
  }

 private:
  struct List {
    std::vector<Item> held;
    std::size_t size = 0;
    std::vector<std::pair<std::size_t, std::size_t>> pieces;  // Where in the file, and how many.
  };

  std::size_t Count(List& list, std::size_t added) {
    held_ += added;
    if (held_ > most_held_) [[unlikely]]
      Spill();
    return std::exchange(list.size, list.size + added);
  }

  void Spill() {
    if (!file_) file_ = std::make_unique<ScratchFile>();
    for (List& list : lists_) {
      if (list.held.empty()) continue;
      const std::vector<Item> items = std::exchange(list.held, {});
      file_->Write(file_size_, std::as_bytes(std::span(items)));
      list.pieces.emplace_back(file_size_, items.size());
      file_size_ += items.size() * sizeof(Item);
    }
    held_ = 0;
  }

  [[nodiscard]] std::vector<Item> Gather(const List& list) const {
    std::vector<Item> items(list.size);
    std::span<Item> rest = items;
    for (const auto& [at, count] : list.pieces) {
      file_->Read(at, std::as_writable_bytes(rest.first(count)));
      rest = rest.subspan(count);
    }
    std::ranges::copy(list.held, rest.begin());
    return items;
  }

  std::vector<List> lists_;
  std::size_t most_held_, held_ = 0;
  std::unique_ptr<ScratchFile> file_;
  std::size_t file_size_ = 0;
};

// Texts for the items of another spool, list for list.
class TextSpool : public Spool<char> {
 public:
  using Spool::Spool;

  // Returns where they start. Each follows its length.
  std::size_t AddTexts(std::size_t list, std::initializer_list<std::string_view> texts) {
    const std::size_t start = SizeOf(list);
    for (const std::string_view text : texts) {
      const auto size = static_cast<std::uint32_t>(text.size());
      Add(list, {reinterpret_cast<const char*>(&size), sizeof size});
      Add(list, text);
    }
    return start;
  }

  // Moves `at` past the text.
  static std::string_view Next(const char*& at) {
    std::uint32_t size = 0;
    std::copy_n(at, sizeof size, reinterpret_cast<char*>(&size));
    return {std::exchange(at, at + sizeof size + size) + sizeof size, size};
  }
};

}  // namespace weft
