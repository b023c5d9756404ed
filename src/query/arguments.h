// What a question takes. One declaration checks arguments from every front, and describes them to agents.
#pragma once

#include "query/forms.h"

namespace weft {

struct Parameter {
  enum Type : std::uint8_t { kText, kCount, kFlag, kTexts, kObject, kObjects, kAny };

  std::string name;
  Type type = kText;
  std::string doc;
  bool required = false;
  std::vector<std::string> choices;
  std::vector<Parameter> fields;  // Of an object.
};

using Parameters = std::vector<Parameter>;

// Throws unless `arguments` is an object that fits.
void CheckArguments(const Parameters& parameters, const Json& arguments);
Json JsonSchemaOf(const Parameters& parameters);
// From an address's query: lists have commas between, and objects are JSON. It leaves faults for the check to find.
Json ArgumentsFromText(const Parameters& parameters, const std::map<std::string, std::string>& texts);

}  // namespace weft
