// Points in time, at ClickHouse's DateTime64(6) precision.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

// Microseconds since the Unix epoch. Zero also stands for "unknown".
using Micros = std::int64_t;

constexpr Micros kSecond = 1'000'000;
constexpr Micros kMinute = 60 * kSecond;
constexpr Micros kHour = 60 * kMinute;
constexpr Micros kDay = 24 * kHour;
// Spans of time that users give stop here, far short of overflow.
constexpr std::int64_t kMostDays = 36'500;

// This machine's clock. What is stored goes by a server's.
Micros WallClock();

// Reads RFC 3339, or a bare date as its midnight in UTC.
std::optional<Micros> ParseTime(std::string_view text);
// The same, and UTC if it has no zone: ClickHouse prints times so, and people paste them.
std::optional<Micros> ParseTypedTime(const std::string& text);

// RFC 3339 in UTC, to the second unless `exact`.
std::string FormatTime(Micros time, bool exact = false);

}  // namespace weft
