// Answers as text, for a terminal or an agent. Nothing in it can drive a terminal.
#pragma once

#include "query/forms.h"

namespace weft {

enum class Reader : std::uint8_t { kPerson, kAgent };

std::string AnswerText(const std::string& question, const Json& answer, Reader reader);
std::string SchemaText(const Json& schema);
std::string UnresolvedText(const Json& references, bool with_owner);

}  // namespace weft
