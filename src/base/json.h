// Reads JSON records, one at a time, with messages that name the field at fault.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace weft {

// What is wrong with a record. Whoever knows its file and line turns this into an Error.
class BadRecord : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A view of a JSON object, valid until its parser's next call. An absent or null field reads as empty.
// A field of the wrong type throws BadRecord.
class JsonObject {
 public:
  explicit operator bool() const { return present_; }

  [[nodiscard]] std::optional<std::string_view> Text(std::string_view key) const;
  [[nodiscard]] std::optional<std::int64_t> Int(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> Decimal(std::string_view key) const;  // Any number, as text.
  [[nodiscard]] std::optional<bool> Flag(std::string_view key) const;
  [[nodiscard]] std::optional<Micros> Time(std::string_view key) const;
  [[nodiscard]] JsonObject Object(std::string_view key) const;
  [[nodiscard]] std::vector<std::string_view> Texts(std::string_view key) const;
  [[nodiscard]] std::vector<JsonObject> Objects(std::string_view key) const;

  [[nodiscard]] std::string_view RequiredText(std::string_view key) const;
  [[nodiscard]] std::int64_t RequiredInt(std::string_view key) const;

  // Visits every whole number at any depth with its key, except under the keys that `skip` picks.
  void ForEachInt(const std::function<bool(std::string_view)>& skip,
                  const std::function<void(std::string_view, std::int64_t)>& visit) const;

 private:
  friend struct JsonAccess;

  std::array<std::uint64_t, 2> handle_{};  // Keeps simdjson's large header out of this one.
  bool present_ = false;
};

class JsonParser {
 public:
  JsonParser();
  ~JsonParser();

  // `text` must be an object, or null. Throws BadRecord otherwise.
  JsonObject Parse(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
