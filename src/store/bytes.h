// A growing run of bytes, and a source that fills one.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

namespace weft {

// Appends inline and clears no memory, unlike std::string; the block reader and writer append per value.
class Bytes {
 public:
  [[nodiscard]] const char* data() const { return storage_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data(), size_}; }

  // Returns where the caller must write that many bytes.
  char* Extend(std::size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      Grow(size_ + count);
    size_ += count;
    return storage_.get() + size_ - count;
  }

  void Append(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(Extend(bytes.size()), bytes.data(), bytes.size());
  }

  template <class T>
  void AppendRaw(T value) {
    std::memcpy(Extend(sizeof value), &value, sizeof value);
  }

  void DropFront(std::size_t count) {
    if (count > 0) std::memmove(storage_.get(), data() + count, size_ -= count);
  }

  void Clear() { size_ = 0; }

 private:
  [[gnu::noinline]] void Grow(std::size_t least) {
    capacity_ = std::max(least, 2 * capacity_);
    // NOLINTNEXTLINE(*-avoid-c-arrays)
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::copy_n(data(), size_, larger.get());
    storage_ = std::move(larger);
  }

  std::unique_ptr<char[]> storage_;  // NOLINT(*-avoid-c-arrays)
  std::size_t size_ = 0, capacity_ = 0;
};

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Appends at least one byte, or returns false at the end. Throws if the stream failed, however late.
  virtual bool Fill(Bytes& buffer) = 0;
};

}  // namespace weft
