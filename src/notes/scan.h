// Searches over short text, sixteen bytes at a step. Inline, since a call to libc costs more than such a search.
#pragma once

#include <emmintrin.h>

#include <bit>
#include <cstring>
#include <string_view>

namespace weft {

// Sixteen bytes; or, after a comparison, all ones in each byte that passed.
using Lanes = signed char __attribute__((vector_size(16)));

// The first position from `at` whose byte `stops` picks, or the text's size. `stops` takes and gives Lanes.
template <class Stops>
[[gnu::always_inline]] inline std::size_t FindFirst(std::string_view text, std::size_t at, Stops stops) {
  const auto mask = [&](Lanes bytes) {
    return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(stops(bytes))));
  };
  Lanes bytes{};
  for (; at + sizeof bytes <= text.size(); at += sizeof bytes) {
    std::memcpy(&bytes, text.begin() + at, sizeof bytes);
    if (const unsigned found = mask(bytes)) return at + std::countr_zero(found);
  }
  const std::size_t left = text.size() - at;
  std::size_t skipped = 0;
  if (text.size() >= sizeof bytes) {
    std::memcpy(&bytes, text.end() - sizeof bytes, sizeof bytes);
    skipped = sizeof bytes - left;
  } else {
    for (std::size_t i = 0; i < left; ++i) bytes[i] = static_cast<signed char>(text[at + i]);
  }
  return at + std::countr_zero(mask(bytes) >> skipped | 1U << left);
}

inline std::size_t FindByte(std::string_view text, std::size_t at, signed char wanted) {
  return FindFirst(text, at, [=](Lanes bytes) { return bytes == wanted; });
}

inline Lanes IsDigit(Lanes bytes) { return (bytes >= '0') & (bytes <= '9'); }
inline Lanes IsLetterUpTo(Lanes bytes, signed char last) { return ((bytes | 0x20) >= 'a') & ((bytes | 0x20) <= last); }

// Where the run that starts at `at` ends.
inline std::size_t EndOfDigits(std::string_view text, std::size_t at) {
  return FindFirst(text, at, [](Lanes bytes) { return ~IsDigit(bytes); });
}

inline std::size_t EndOfHex(std::string_view text, std::size_t at) {
  return FindFirst(text, at, [](Lanes bytes) { return ~(IsDigit(bytes) | IsLetterUpTo(bytes, 'f')); });
}

// Letters, digits, `_`, and `-`, `.` and `/`, which come just before the digits.
inline std::size_t EndOfPath(std::string_view text, std::size_t at) {
  return FindFirst(text, at, [](Lanes bytes) {
    return ~(((bytes >= '-') & (bytes <= '9')) | IsLetterUpTo(bytes, 'z') | (bytes == '_'));
  });
}

}  // namespace weft
