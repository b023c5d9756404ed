// Any bytes, as a message and as a line of COPY: the decoders must stay inside them.

#include <cstdlib>

#include "sources/postgres/pgoutput.h"

namespace {

void RequireInside(std::string_view part, std::string_view whole) {
  if (!part.empty() && (part.begin() < whole.begin() || part.end() > whole.end())) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static weft::PgMessage message;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  std::vector<char> line(bytes.begin(), bytes.end());
  std::vector<weft::PgValue> values;
  weft::DecodeCopyLine(line.data(), line.size(), values);
  for (const weft::PgValue& value : values) RequireInside(value.text, {line.data(), line.size()});
  try {
    weft::Decode(bytes, message);
  } catch (const weft::BadMessage&) {
    return 0;
  }
  for (const weft::PgColumn& column : message.columns) RequireInside(column.name, bytes);
  for (const auto* tuple : {&message.before, &message.after}) {
    for (const weft::PgValue& value : *tuple) RequireInside(value.text, bytes);
  }
  return 0;
}
