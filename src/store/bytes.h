// A growing run of bytes, and a source that fills one.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

namespace weft {

// Appends inline, which std::string does not; the block reader and writer append per value.
class Bytes {
 public:
  [[nodiscard]] const char* data() const { return storage_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data(), size_}; }

  void Append(std::string_view bytes) {
    if (bytes.empty()) return;
    if (size_ + bytes.size() > storage_.size()) storage_.resize(std::max(size_ + bytes.size(), 2 * storage_.size()));
    std::memcpy(storage_.data() + size_, bytes.data(), bytes.size());
    size_ += bytes.size();
  }

  template <class T>
  void AppendRaw(T value) {
    Append({reinterpret_cast<const char*>(&value), sizeof value});
  }

  void DropFront(std::size_t count) {
    std::memmove(storage_.data(), data() + count, size_ - count);
    size_ -= count;
  }

  void Clear() { size_ = 0; }

 private:
  std::string storage_;
  std::size_t size_ = 0;
};

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Appends at least one byte, or returns false at the end. Throws if the stream failed, however late.
  virtual bool Fill(Bytes& buffer) = 0;
};

}  // namespace weft
