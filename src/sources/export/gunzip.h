// Undoes gzip, and passes anything else through. libarchive's own filter ignores gzip's checksum, and zlib's gzread
// cannot say how much it has taken from a pipe.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <span>
#include <string>

#include "base/json_lines.h"

namespace weft {

class Gunzip {
 public:
  explicit Gunzip(ChunkSource packed);
  ~Gunzip() { inflateEnd(&stream_); }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;

  // Returns how much of `out` it filled: less than all only at the end, or where there is a problem.
  std::size_t Read(std::span<char> out);

  [[nodiscard]] std::int64_t packed_bytes() const { return packed_bytes_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  enum class State : std::uint8_t { kAtStart, kPlain, kInMember, kAfterMember, kEnded };

  bool Await(std::size_t bytes);
  void Inflate(std::span<char>& room);

  ChunkSource packed_;
  std::string_view input_;
  std::string joined_;
  z_stream stream_{};
  State state_ = State::kAtStart;
  std::int64_t packed_bytes_ = 0;
  std::string problem_;
};

}  // namespace weft
