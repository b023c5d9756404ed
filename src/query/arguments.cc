#include "query/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace weft {
namespace {

using enum Parameter::Type;

constexpr std::size_t kLongestText = 2000, kLongestList = 64;

const Parameter* Find(const Parameters& parameters, const std::string& name) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

bool IsText(const Json& value) {
  return value.is_string() && value.get_ref<const std::string&>().size() <= kLongestText;
}
bool IsList(const Json& value) { return value.is_array() && value.size() <= kLongestList; }

// Empty if it fits.
std::string Expectation(const Parameter& parameter, const Json& value) {
  switch (parameter.type) {
    case kText:
      if (parameter.choices.empty()) return IsText(value) ? "" : "a text of at most 2,000 bytes";
      return IsText(value) && std::ranges::count(parameter.choices, value.get<std::string>()) > 0
                 ? ""
                 : "one of " + Join(parameter.choices);
    case kCount:
      return value.is_number_integer() && value.get<std::int64_t>() >= 0 ? "" : "a whole number, 0 or more";
    case kFlag:
      return value.is_boolean() ? "" : "true or false";
    case kTexts:
      return IsList(value) && std::all_of(value.begin(), value.end(), IsText) ? "" : "a list of at most 64 texts";
    case kObject:
      return value.is_object() ? "" : "an object";
    case kObjects:
      return IsList(value) ? "" : "a list of at most 64 objects";
    case kAny:
      return !value.is_array() || IsList(value) ? "" : "a list of at most 64 values";
  }
  return "";
}

Json SchemaOf(const Parameter& parameter) {
  constexpr auto kNames = std::to_array({"string", "integer", "boolean", "array", "object", "array"});
  Json schema = parameter.type == kObject ? JsonSchemaOf(parameter.fields) : Json::object();
  if (parameter.type != kAny) schema["type"] = kNames.at(parameter.type);
  if (parameter.type == kTexts) schema["items"] = {{"type", "string"}};
  if (parameter.type == kObjects) schema["items"] = JsonSchemaOf(parameter.fields);
  if (!parameter.choices.empty()) schema["enum"] = parameter.choices;
  schema["description"] = parameter.doc;
  return schema;
}

}  // namespace

void CheckArguments(const Parameters& parameters, const Json& arguments) {
  if (!arguments.is_object()) throw Error({.what = "the arguments are not an object", .fix = "give each by its name"});
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    names.push_back(parameter.name);
    if (parameter.required && !arguments.contains(parameter.name))
      throw Error(
          {.what = fmt::format("the argument {} is missing", parameter.name), .fix = "give it: " + parameter.doc});
  }
  for (const auto& [name, value] : arguments.items()) {
    const Parameter* parameter = Find(parameters, name);
    if (parameter == nullptr) {
      throw Error({.what = fmt::format("unknown argument \"{}\"", name.substr(0, kLongestList)),
                   .fix = names.empty() ? "give none" : "give only " + Join(names)});
    }
    if (const std::string expected = Expectation(*parameter, value); !expected.empty())
      throw Error({.what = fmt::format("the argument {} is not valid", name), .fix = "give " + expected});
    if (parameter->type == kObject) CheckArguments(parameter->fields, value);
    if (parameter->type != kObjects) continue;
    for (const Json& element : value) CheckArguments(parameter->fields, element);
  }
}

Json JsonSchemaOf(const Parameters& parameters) {
  Json properties = Json::object(), required = Json::array();
  for (const Parameter& parameter : parameters) {
    properties[parameter.name] = SchemaOf(parameter);
    if (parameter.required) required.push_back(parameter.name);
  }
  return {{"type", "object"}, {"properties", properties}, {"required", required}, {"additionalProperties", false}};
}

Json ArgumentsFromText(const Parameters& parameters, const std::map<std::string, std::string>& texts) {
  Json arguments = Json::object();
  for (const auto& [name, text] : texts) {
    const Parameter* parameter = Find(parameters, name);
    if (parameter == nullptr || parameter->type == kText) {
      arguments[name] = text;
    } else {
      arguments[name] = parameter->type == kTexts ? Json(Split(text, ',')) : ParseShallowJson(text);
    }
  }
  return arguments;
}

}  // namespace weft
