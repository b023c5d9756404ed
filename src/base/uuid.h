// UUIDs, as 16 bytes in the order of their text.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

struct Uuid {
  std::array<char, 16> bytes{};

  // Version 7.
  static Uuid New();
  // With its hyphens, in any letter case.
  static std::optional<Uuid> Parse(std::string_view text);
  // Pads or cuts to 16.
  static Uuid FromBytes(std::string_view bytes);

  [[nodiscard]] std::string_view view() const { return {bytes.data(), bytes.size()}; }
  [[nodiscard]] std::string Hex() const;
  [[nodiscard]] std::string Text() const;
  [[nodiscard]] bool nil() const { return *this == Uuid(); }

  auto operator<=>(const Uuid&) const = default;
};

}  // namespace weft
