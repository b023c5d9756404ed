#include "sources/export/gunzip.h"

#include <new>

namespace weft {
namespace {

constexpr std::string_view kMagic = "\x1f\x8b";
constexpr int kGzipOnly = 16 + MAX_WBITS;

}  // namespace

Gunzip::Gunzip(ChunkSource packed) : packed_(std::move(packed)) {
  if (inflateInit2(&stream_, kGzipOnly) != Z_OK) throw std::bad_alloc();
}

// False if the input ends first.
bool Gunzip::Await(std::size_t bytes) {
  while (input_.size() < bytes) {
    const std::string kept(input_);
    const std::string_view chunk = packed_();
    packed_bytes_ += std::ssize(chunk);
    input_ = kept.empty() ? chunk : joined_.assign(kept).append(chunk);
    if (chunk.empty()) return false;
  }
  return true;
}

void Gunzip::Inflate(std::span<char>& room) {
  Await(1);
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input_.data()));
  stream_.avail_in = input_.size();
  stream_.next_out = reinterpret_cast<Bytef*>(room.data());
  stream_.avail_out = room.size();
  const int status = inflate(&stream_, Z_NO_FLUSH);
  input_.remove_prefix(input_.size() - stream_.avail_in);
  room = room.last(stream_.avail_out);
  if (status == Z_OK) return;
  state_ = status == Z_STREAM_END ? State::kAfterMember : State::kEnded;
  if (state_ == State::kEnded) problem_ = stream_.msg == nullptr ? "unexpected end of file" : stream_.msg;
  inflateReset(&stream_);
}

std::size_t Gunzip::Read(std::span<char> out) {
  std::span<char> room = out;
  while (!room.empty() && state_ != State::kEnded) {
    if (state_ == State::kInMember) {
      Inflate(room);
    } else if (state_ == State::kPlain) {
      if (!Await(1)) state_ = State::kEnded;
      const std::size_t count = input_.copy(room.data(), room.size());
      input_.remove_prefix(count);
      room = room.subspan(count);
    } else if (Await(kMagic.size()) && input_.starts_with(kMagic)) {
      state_ = State::kInMember;
    } else {
      // As gzip does, it ignores padding after the last member.
      state_ = state_ == State::kAtStart ? State::kPlain : State::kEnded;
    }
  }
  return out.size() - room.size();
}

}  // namespace weft
