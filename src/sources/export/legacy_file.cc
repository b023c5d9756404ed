#include "sources/export/legacy_file.h"

#include <fmt/core.h>

#include <iterator>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace weft {
namespace {

using Json = nlohmann::json;

constexpr int kDeepest = 200;

struct Stream {
  const ChunkSource& chunks;
  std::string_view chunk;
  std::uint64_t line = 1;
  std::size_t record_size = 0;
};

// What nlohmann's parser needs of an input iterator. One with no stream is the end.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  Stream* stream = nullptr;

  char operator*() const { return stream->chunk.front(); }
  Cursor& operator++() {
    if (**this == '\n') ++stream->line;
    if (++stream->record_size > kLongestRecord) throw BadRecord("a record is longer than 512 MiB");
    stream->chunk.remove_prefix(1);
    if (stream->chunk.empty()) stream->chunk = stream->chunks();
    return *this;
  }
  bool operator==(const Cursor& /*end*/) const { return stream->chunk.empty(); }
};

// The parser's message without the text it last read, which can hold a secret.
std::string CauseOf(const Json::exception& error) {
  const std::string_view message = error.what();
  const std::size_t start = message.find("] ") + 2;
  return fmt::format("it is not whole JSON: {}", message.substr(start, message.find("; last read") - start));
}

}  // namespace

void ForEachProjectRecord(const ChunkSource& chunks, const std::string& name, const std::string& fix,
                          const std::function<void(std::string_view, const JsonObject&)>& visit) {
  Stream stream{chunks, chunks()};
  JsonParser parser;
  std::string relation;
  std::uint64_t records = 0;
  bool in_list = false;
  const auto cut = [&](int depth, Json::parse_event_t event, Json& value) {
    using Event = Json::parse_event_t;
    if (depth > kDeepest) throw BadRecord("it nests deeper than 200 levels");
    if (depth == 1 && event == Event::key) relation = value.get<std::string>();
    if (depth == 1) in_list = event == Event::array_start;
    if (depth == 1) records = 0;
    if (depth != 2 || !in_list || event != Event::object_end) return true;
    visit(relation, parser.Parse(value.dump()));
    ++records;
    stream.record_size = 0;
    return false;
  };
  const auto fail = [&](const std::string& cause) {
    const std::string record = in_list ? fmt::format(" (record {} of \"{}\")", records + 1, relation) : "";
    throw Error(
        {.what = fmt::format("cannot read {}, line {}{}", name, stream.line, record), .cause = cause, .fix = fix});
  };
  try {
    const Json settings = Json::parse(Cursor{&stream}, Cursor(), cut);
    if (!settings.is_object()) throw BadRecord("it is JSON, but not an object");
    visit("project", parser.Parse(settings.dump()));
  } catch (const Json::exception& error) {
    fail(CauseOf(error));
  } catch (const BadRecord& error) {
    fail(error.what());
  }
}

}  // namespace weft
