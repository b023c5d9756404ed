#include "base/json.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <bit>

namespace weft {

using Element = simdjson::dom::element;

struct JsonAccess {
  static JsonObject Wrap(simdjson::dom::object object) {
    JsonObject wrapped;
    wrapped.handle_ = std::bit_cast<decltype(wrapped.handle_)>(object);
    wrapped.present_ = true;
    return wrapped;
  }
  static simdjson::dom::object Unwrap(const JsonObject& wrapped) {
    return std::bit_cast<simdjson::dom::object>(wrapped.handle_);
  }
};

namespace {

// Values stay out of messages: a field can hold a secret.
[[noreturn]] void Expected(std::string_view key, std::string_view wanted) {
  throw BadRecord(fmt::format("\"{}\" should be {}", key, wanted));
}

template <class T>
std::optional<T> Field(const JsonObject& object, std::string_view key, std::string_view wanted) {
  Element element;
  if (!object || JsonAccess::Unwrap(object).at_key(key).get(element) != simdjson::SUCCESS || element.is_null()) {
    return std::nullopt;
  }
  T value{};
  if (element.get(value) != simdjson::SUCCESS) Expected(key, wanted);
  return value;
}

template <class T, class Convert>
std::vector<std::decay_t<std::invoke_result_t<Convert, T>>> List(const JsonObject& object, std::string_view key,
                                                                 std::string_view wanted, Convert convert) {
  const auto items = Field<simdjson::dom::array>(object, key, wanted);
  if (!items) return {};
  std::vector<std::decay_t<std::invoke_result_t<Convert, T>>> list;
  for (const Element item : *items) {
    T value{};
    if (item.get(value) != simdjson::SUCCESS) Expected(key, wanted);
    list.push_back(convert(value));
  }
  return list;
}

template <class T>
T Required(std::optional<T> value, std::string_view key) {
  if (!value) throw BadRecord(fmt::format("the record has no \"{}\"", key));
  return *value;
}

struct IntWalk {
  const std::function<bool(std::string_view)>& skip;
  const std::function<void(std::string_view, std::int64_t)>& visit;

  void Fields(simdjson::dom::object object) const {
    for (const auto [key, value] : object) Value(key, value);
  }

  void Value(std::string_view key, Element value) const {
    using Type = simdjson::dom::element_type;
    const Type type = value.type();
    if (type == Type::INT64) return visit(key, value.get_int64().value_unsafe());
    if ((type != Type::OBJECT && type != Type::ARRAY) || skip(key)) return;
    if (type == Type::OBJECT) return Fields(value.get_object().value_unsafe());
    const simdjson::dom::array items = value.get_array().value_unsafe();
    for (const Element item : items) Value(key, item);
  }
};

}  // namespace

std::optional<std::string_view> JsonObject::Text(std::string_view key) const {
  return Field<std::string_view>(*this, key, "text");
}

std::optional<std::int64_t> JsonObject::Int(std::string_view key) const {
  return Field<std::int64_t>(*this, key, "a whole number");
}

std::optional<std::string> JsonObject::Decimal(std::string_view key) const {
  const std::optional<double> number = Field<double>(*this, key, "a number");
  return number ? std::optional(fmt::format("{}", *number)) : std::nullopt;
}

std::optional<bool> JsonObject::Flag(std::string_view key) const { return Field<bool>(*this, key, "true or false"); }

std::optional<Micros> JsonObject::Time(std::string_view key) const {
  constexpr std::string_view kWanted = "a time such as 2024-05-31T09:44:00Z";
  const std::optional<std::string_view> text = Field<std::string_view>(*this, key, kWanted);
  if (!text || text->empty()) return std::nullopt;
  const std::optional<Micros> time = ParseTime(*text);
  if (!time) Expected(key, kWanted);
  return time;
}

JsonObject JsonObject::Object(std::string_view key) const {
  const auto object = Field<simdjson::dom::object>(*this, key, "an object");
  return object ? JsonAccess::Wrap(*object) : JsonObject();
}

std::vector<std::string_view> JsonObject::Texts(std::string_view key) const {
  return List<std::string_view>(*this, key, "a list of texts", std::identity());
}

std::vector<JsonObject> JsonObject::Objects(std::string_view key) const {
  return List<simdjson::dom::object>(*this, key, "a list of objects", JsonAccess::Wrap);
}

std::string_view JsonObject::RequiredText(std::string_view key) const { return Required(Text(key), key); }

std::int64_t JsonObject::RequiredInt(std::string_view key) const { return Required(Int(key), key); }

void JsonObject::ForEachInt(const std::function<bool(std::string_view)>& skip,
                            const std::function<void(std::string_view, std::int64_t)>& visit) const {
  if (present_) IntWalk{skip, visit}.Fields(JsonAccess::Unwrap(*this));
}

struct JsonParser::State {
  simdjson::dom::parser parser;
};

JsonParser::JsonParser() : state_(std::make_unique<State>()) {}

JsonParser::~JsonParser() = default;

JsonObject JsonParser::Parse(std::string_view text) {
  Element root;
  const simdjson::error_code error = state_->parser.parse(text.begin(), text.size()).get(root);
  if (error == simdjson::UTF8_ERROR) throw BadRecord("the text is not UTF-8");
  if (error != simdjson::SUCCESS)
    throw BadRecord(fmt::format("it is not whole JSON: {}", simdjson::error_message(error)));
  if (root.is_null()) return {};
  if (!root.is_object()) throw BadRecord("it is JSON, but not an object");
  return JsonAccess::Wrap(root.get_object().value_unsafe());
}

}  // namespace weft
