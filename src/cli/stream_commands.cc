// The commands that pass a stream through: sql and notes parse.

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "base/error.h"
#include "base/json_lines.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "notes/parser.h"

namespace weft {
namespace {

constexpr const char* kStandardInput = "standard input";

// A reference holds no character that JSON escapes.
void AppendRefs(const ParsedNote& note, std::string& out) {
  out += R"({"refs": [)";
  for (const Reference& reference : note.references) {
    out.append(&reference == note.references.data() ? "" : ", ").append(R"({"kind": ")").append(NameOf(reference.kind));
    out.append(R"(", "path": ")").append(reference.path).append(R"(", "id": ")").append(reference.id).append("\"}");
  }
  out += "]}\n";
}

void ParseNotes(int descriptor, const std::string& name) {
  NoteParser parser;
  std::string out;
  const auto flush = [&] { Print(std::exchange(out, {})); };
  // Answers go out before each wait for input, so that a program can converse over pipes.
  const ChunkSource chunks = [&, read = ReadChunks(descriptor, name)] {
    flush();
    return read();
  };
  try {
    ForEachJsonLine(
        chunks, name, R"(write one object a line, as {"action": "cross_reference", "body": "mentioned in !5"})",
        [&](const JsonObject& note) {
          AppendRefs(parser.Parse(FindAction(note.Text("action").value_or("")), note.RequiredText("body")), out);
        });
  } catch (const Error&) {
    flush();
    throw;
  }
  flush();
}

}  // namespace

void RunSql(Session& session, std::string query, std::string format) {
  if (query == "-") query = ReadWhole(ReadChunks(STDIN_FILENO, kStandardInput), kStandardInput);
  query = Trim(WithoutByteOrderMark(query));
  if (query.empty()) throw Error({.what = "the query is empty", .fix = "try: weft sql 'SHOW TABLES'"});
  if (format.empty()) format = session.json() ? "JSONEachRow" : isatty(STDOUT_FILENO) != 0 ? "PrettyCompact" : "TSV";
  if (!session.HasStore())
    Log("warning: there was no store at " + session.settings().Text("data") + "; making an empty one");
  const Database graph = session.Graph();
  // Pretty formats pass a value's control characters through, and a title must not drive the terminal.
  const bool guard = isatty(STDOUT_FILENO) != 0;
  graph.store.Render({query, graph.TableNames().empty() ? "" : graph.name, format}, [&](std::string_view text) {
    if (!guard) return Print(text);
    std::vector<std::string> lines;
    for (const std::string_view line : Split(text, '\n')) lines.push_back(Printable(line));
    Print(Join(lines, "\n"));
  });
}

void RunNotesParse(const std::vector<std::string>& files) {
  if (files.empty()) ParseNotes(STDIN_FILENO, kStandardInput);
  for (const std::string& file : files) {
    const int descriptor = file == "-" ? dup(STDIN_FILENO) : open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
      throw Error({.what = "cannot open " + file, .cause = std::strerror(errno), .fix = "check the path"});
    ParseNotes(descriptor, file);
    close(descriptor);
  }
}

}  // namespace weft
