#include "sources/postgres/pgoutput.h"

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view Bytes(std::size_t size) {
    if (size > rest_.size()) throw BadMessage("a message is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  char Byte() { return Bytes(1)[0]; }
  std::uint64_t Number(std::size_t size) {
    std::uint64_t number = 0;
    for (const char byte : Bytes(size)) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  }
  std::string_view Name() {
    const std::string_view name = Bytes(rest_.find('\0'));
    Byte();
    return name;
  }
  void Tuple(std::vector<PgValue>& values) {
    for (std::uint64_t count = Number(2); count > 0; --count) {
      const char kind = Byte();
      if (kind != 'n' && kind != 'u' && kind != 't') throw BadMessage("a value is of an unknown kind");
      values.push_back({kind, kind == 't' ? Bytes(Number(4)) : ""});
    }
  }

 private:
  std::string_view rest_;
};

void DecodeRelation(Cursor& in, PgMessage& message) {
  in.Name();
  message.table = in.Name();
  in.Byte();
  for (std::uint64_t count = in.Number(2); count > 0; --count) {
    in.Byte();
    message.columns.push_back({in.Name(), static_cast<std::uint32_t>(in.Number(4))});
    in.Bytes(4);
  }
}

void DecodeChange(Cursor& in, PgMessage& message) {
  char part = in.Byte();
  if (message.kind != 'I' && (part == 'K' || part == 'O')) {
    in.Tuple(message.before);
    if (message.kind == 'D') return;
    part = in.Byte();
  }
  if (part != 'N' || message.kind == 'D') throw BadMessage("a change lacks its row");
  in.Tuple(message.after);
}

}  // namespace

void Decode(std::string_view bytes, PgMessage& message) {
  Cursor in(bytes);
  message.relations.clear();
  message.columns.clear();
  message.before.clear();
  message.after.clear();
  message.table = {};
  message.kind = in.Byte();
  if (message.kind == 'k') {
    message.position = in.Number(8);
    in.Bytes(8);
    message.wants_reply = in.Byte() != 0;
    return;
  }
  if (message.kind != 'w') throw BadMessage("a message is of an unknown kind");
  in.Bytes(24);
  switch (message.kind = in.Byte()) {
    case 'C':
      in.Bytes(9);
      [[fallthrough]];
    case 'B':
      message.position = in.Number(8);
      return;
    case 'T': {
      std::uint64_t count = in.Number(4);
      for (in.Byte(); count > 0; --count) message.relations.push_back(in.Number(4));
      return;
    }
    case 'R':
    case 'I':
    case 'U':
    case 'D':
      message.relations.push_back(in.Number(4));
      return message.kind == 'R' ? DecodeRelation(in, message) : DecodeChange(in, message);
    case 'O':
    case 'Y':
    case 'M':
      return;
    default:
      throw BadMessage("a message is of an unknown kind");
  }
}

std::string Confirmation(std::uint64_t position, bool wants_reply) {
  std::string bytes = "r";
  // Written, flushed, applied, and a clock that only feeds statistics.
  for (const std::uint64_t number : {position, position, position, std::uint64_t{0}}) {
    for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  }
  return bytes + (wants_reply ? '\1' : '\0');
}

void DecodeCopyLine(char* line, std::size_t size, std::vector<PgValue>& values) {
  constexpr std::string_view kLetters = "bfnrtv", kControls = "\b\f\n\r\t\v";
  values.clear();
  const std::string_view all(line, size > 0 && line[size - 1] == '\n' ? size - 1 : size);
  std::size_t escape = all.find('\\');
  for (std::size_t start = 0, end = 0; start <= all.size(); start = end + 1) {
    end = std::min(all.find('\t', start), all.size());
    const bool is_null = escape == start && all.substr(start, end - start) == "\\N";
    std::size_t written = std::min(escape, end);
    for (std::size_t at = written; at < end; ++at) {
      const bool escaped = line[at] == '\\' && at + 1 < end;
      const char letter = line[at += escaped ? 1 : 0];
      const std::size_t control = escaped ? kLetters.find(letter) : std::string_view::npos;
      line[written++] = control == std::string_view::npos ? letter : kControls[control];
    }
    if (escape < end) escape = all.find('\\', end);
    values.push_back(is_null ? PgValue() : PgValue{'t', all.substr(start, written - start)});
  }
}

}  // namespace weft
