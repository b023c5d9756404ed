#include "base/uuid.h"

#include <sys/random.h>

#include <stdexcept>

#include "base/text.h"
#include "base/time.h"

namespace weft {

Uuid Uuid::New() {
  Uuid uuid;
  if (getrandom(uuid.bytes.data(), uuid.bytes.size(), 0) != std::ssize(uuid.bytes))
    throw std::runtime_error("no random bytes");
  const Micros milliseconds = WallClock() / 1000;
  for (int i = 0; i < 6; ++i) uuid.bytes[i] = static_cast<char>(milliseconds >> (40 - 8 * i));
  uuid.bytes[6] = static_cast<char>((uuid.bytes[6] & 0x0F) | 0x70);
  uuid.bytes[8] = static_cast<char>((uuid.bytes[8] & 0x3F) | 0x80);
  return uuid;
}

std::optional<Uuid> Uuid::Parse(std::string_view text) {
  const std::string digits = Lower(ReplaceAll(text, "-", ""));
  if (digits.size() != 32 || digits.find_first_not_of("0123456789abcdef") != std::string::npos) return std::nullopt;
  const Uuid uuid = FromBytes(FromHex(digits));
  return uuid.Text() == Lower(text) ? std::optional(uuid) : std::nullopt;
}

Uuid Uuid::FromBytes(std::string_view bytes) {
  Uuid uuid;
  bytes.copy(uuid.bytes.data(), uuid.bytes.size());
  return uuid;
}

std::string Uuid::Hex() const { return ToHex(view()); }

std::string Uuid::Text() const { return Hex().insert(20, "-").insert(16, "-").insert(12, "-").insert(8, "-"); }

}  // namespace weft
