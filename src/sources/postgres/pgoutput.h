// Decodes the messages of PostgreSQL's logical replication, protocol 1, and the lines of COPY. No I/O.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct BadMessage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `kind` is PostgreSQL's: n for NULL, u for a large value that did not change, t for text.
struct PgValue {
  char kind = 'n';
  std::string_view text;
};

struct PgColumn {
  std::string_view name;
  std::uint32_t type = 0;
};

// Its views are into the bytes that it was decoded from. One object can be used again and again.
struct PgMessage {
  // k for a keepalive; else B, C, R, I, U, D or T, or another letter that means nothing here.
  char kind = 0;
  // For k, how far the log has been read; for B, where its commit starts; for C, where it ends.
  std::uint64_t position = 0;
  bool wants_reply = false;
  std::vector<std::uint32_t> relations;  // One, but for T.
  std::string_view table;
  std::vector<PgColumn> columns;
  std::vector<PgValue> before, after;
};

// Takes the payload of one CopyData. Throws BadMessage.
void Decode(std::string_view bytes, PgMessage& message);

// A standby status update that confirms `position`.
std::string Confirmation(std::uint64_t position, bool wants_reply);

// Unescapes a line of COPY's text format in place.
void DecodeCopyLine(char* line, std::size_t size, std::vector<PgValue>& values);

}  // namespace weft
