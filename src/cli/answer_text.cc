#include "cli/answer_text.h"

#include <fmt/core.h>

#include "base/text.h"
#include "cli/output.h"

namespace weft {
namespace {

using Texts = std::vector<std::string>;
using Rows = std::vector<Texts>;

constexpr std::size_t kLongestTitle = 80, kLongestCell = 160, kLongestQuotation = 600, kLineWidth = 100;

std::string Text(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }
std::string Day(const Json& time) { return Text(time).substr(0, 10); }
std::string Minute(const Json& time) { return ReplaceAll(Text(time).substr(0, 16), "T", " "); }
std::string Line(const Texts& parts) { return Printable(Spaced(parts)) + "\n"; }
std::string Name(const Json& card) { return ShortReference(card["type"], card["reference"]); }

std::string Marks(const Json& card, Texts marks = {}) {
  if (card["confidential"] == true) marks.insert(marks.begin(), "CONFIDENTIAL");
  if (!Text(card["state"]).empty()) marks.insert(marks.begin(), card["state"]);
  return marks.empty() ? "" : "[" + Join(marks) + "]";
}

std::string Titled(const Json& card) { return Spaced({Shortened(Text(card["title"]), kLongestTitle), Marks(card)}); }

std::string LinkTypes(const Json& link) {
  const Texts types = link["link_types"];
  return types == Texts{"mention"} ? "" : Join(types);
}

std::string Arrow(const Json& step) {
  const std::string label(Trim(Text(step["kind"]) + " " + LinkTypes(step)));
  return step["direction"] == "out" ? "-" + label + "->" : "<-" + label + "-";
}

std::string Wrapped(const std::string& prose) {
  std::string text;
  std::size_t line_start = 0;
  for (const std::string_view word : Split(prose, ' ')) {
    const bool breaks = text.size() - line_start + word.size() >= kLineWidth;
    if (!text.empty()) text += breaks ? '\n' : ' ';
    if (breaks) line_start = text.size();
    text += Printable(word);
  }
  return text.empty() ? "" : text + "\n";
}

std::string More(bool more) { return more ? "  and more; raise the limit to see them\n" : ""; }

std::string GroupText(const Json& group, std::uint64_t offset, Reader reader) {
  Rows rows;
  for (const Json& link : group["links"]) {
    rows.push_back({reader == Reader::kAgent ? Minute(link["created_at"]) : Day(link["created_at"]), Name(link["node"]),
                    Spaced({Titled(link["node"]), LinkTypes(link)})});
  }
  const std::uint64_t more = group["total"].get<std::uint64_t>() - offset - rows.size();
  const std::string hint =
      reader == Reader::kAgent ? fmt::format("offset {} gives the next", offset + rows.size()) : "--limit 0 shows all";
  return fmt::format("\n{} ({})\n{}{}", Text(group["heading"]), Text(group["kind"]), Columned(rows),
                     more == 0 ? "" : fmt::format("  and {} more; {}\n", WithCommas(more), hint));
}

std::string PersonText(const Json& person) {
  if (person["excluded"] == true) return "\nExcluded from people, as a bot is\n";
  return "\nPerson\n" + Columned({{"name", Text(person["name"])},
                                  {"users", Join(person["users"])},
                                  {"addresses", Join(person["addresses"])},
                                  {"commits", WithCommas(person["commits"])},
                                  {"id", Text(person["person_id"])}});
}

std::string TimelineText(const Json& timeline) {
  Rows rows;
  for (const Json& event : timeline) {
    const Json& node = event["node"];
    rows.push_back({Minute(event["at"]), Text(event["what"]),
                    node.is_null() ? ""
                                   : Spaced({Name(node), node["confidential"] == true ? "[CONFIDENTIAL]" : "",
                                             LinkTypes(event)})});
  }
  return rows.empty() ? "" : "\nTimeline (UTC)\n" + Columned(rows);
}

std::string FurtherText(const Json& answer) {
  std::map<std::int64_t, Rows> by_depth;
  for (const Json& step : answer["further"])
    by_depth[step["depth"]].push_back({Name(step["from"]), Arrow(step), Name(step["to"]), Titled(step["to"])});
  std::string text;
  for (auto& [depth, rows] : by_depth) {
    std::ranges::sort(rows);
    text += fmt::format("\n{} steps away\n{}", depth, Columned(rows));
  }
  return text + (answer["cut_short"] == true ? "  Not all links were followed; name the kinds to follow.\n" : "");
}

std::string ShowText(const Json& answer, Reader reader) {
  const Json& node = answer["node"];
  Texts marks = {Text(node["type"])};
  if (!node["created_at"].is_null()) marks.push_back("created " + Day(node["created_at"]));
  std::string text =
      Line({Text(node["reference"]), Text(node["title"])}) + Line({Marks(node, marks), Text(node["url"])});
  if (!answer["person"].is_null()) text += PersonText(answer["person"]);
  for (const Json& group : answer["groups"]) text += GroupText(group, answer["offset"], reader);
  if (!answer["unresolved"].empty())
    text += "\nReferences that lead outside the graph\n" + UnresolvedText(answer["unresolved"], false);
  // An agent has the times already, and pays for each word.
  if (reader == Reader::kPerson) text += TimelineText(answer["timeline"]);
  return text + (answer.contains("further") ? FurtherText(answer) : "");
}

std::string SearchText(const Json& answer) {
  Rows rows;
  for (const Json& card : answer["nodes"]) rows.push_back({Day(card["created_at"]), Name(card), Titled(card)});
  return rows.empty() ? "No title has all of those words.\n" : Columned(rows) + More(answer["more"]);
}

std::string PathText(const Json& answer) {
  if (answer["found"] == false) {
    return Line({fmt::format("No chain of at most {} joins {} and {}.", Counted(answer["max_steps"], "link"),
                             Name(answer["from"]), Name(answer["to"]))}) +
           "Users, projects and labels are passed through only on request.\n";
  }
  std::string text = Line({Name(answer["from"]), Titled(answer["from"])});
  for (const Json& step : answer["steps"]) {
    text += "    " + Line({Arrow(step), Day(step["created_at"])}) + Line({Name(step["to"]), Titled(step["to"])});
  }
  return text;
}

std::string ProofText(const Json& proof) {
  const bool is_note = !proof["on"].is_null();
  const std::string origin = is_note ? fmt::format("note {} on {}", Text(proof["row"]), Text(proof["on"]))
                                     : fmt::format("row {} of {}", Text(proof["row"]), Text(proof["table"]));
  std::string text = "  " + Line({Minute(proof["at"]), Text(proof["author"]), origin,
                                  proof["confidential"] == true ? "[CONFIDENTIAL]" : "", Text(proof["url"])});
  const std::string quotation = Shortened(Text(proof["text"]), kLongestQuotation);
  for (const std::string_view line : Split(quotation, '\n')) {
    if (!line.empty()) text += (is_note ? "    > " : "    ") + Printable(line) + "\n";
  }
  return text;
}

std::string WhyText(const Json& answer) {
  std::string text =
      Line({Name(answer["from"]), Titled(answer["from"])}) + Line({Name(answer["to"]), Titled(answer["to"])});
  if (answer["edges"].empty()) return text + "\nNo edge joins them directly; `path` looks for a longer chain.\n";
  for (const Json& edge : answer["edges"]) {
    text += "\n" + Line({Name(edge["from"]), Arrow(edge), Name(edge["to"])});
    for (const Json& proof : edge["evidence"]) text += ProofText(proof);
    text += edge["evidence"].empty() ? "  The lake has no row for it now; the next pass removes it.\n"
                                     : More(edge["total"] > edge["evidence"].size());
  }
  return text;
}

std::string CellText(const std::string& column, const Json& value) {
  if (column == "confidential") return value == true || value == 1 ? "CONFIDENTIAL" : "";
  if (value.is_null()) return "-";
  return value.is_string() ? Shortened(Text(value), column == "title" ? kLongestTitle : kLongestCell) : JsonText(value);
}

std::string TableText(const Json& answer) {
  Rows rows(1);
  for (const Json& row : answer["rows"]) {
    rows.emplace_back();
    for (const auto& [column, value] : row.items()) {
      if (rows.size() == 2) rows.front().push_back(column == "confidential" ? "" : column);
      rows.back().push_back(CellText(column, value));
    }
  }
  return rows.size() == 1 ? "" : Columned(rows) + More(answer["more"]);
}

std::string ReportText(const Json& answer) {
  if (answer.contains("reports")) {
    Rows rows;
    for (const Json& report : answer["reports"]) rows.push_back({Text(report["name"]), Text(report["summary"])});
    return Columned(rows);
  }
  std::string text = Wrapped(answer["summary"]) + Wrapped(answer["definition"]) + "\n";
  const std::string lacks = "source has no " + Join(answer["lacks"], ", and no ") + " here";
  if (answer["answered"] == false) return text + Wrapped("This cannot be answered: the " + lacks + ".");
  text += answer["rows"].empty() ? "Nothing meets that definition.\n" : TableText(answer);
  if (!answer["lacks"].empty()) text += "\n" + Wrapped("The " + lacks + ", so that part is unknown.");
  for (const Json& note : answer["notes"]) text += "\n" + Wrapped(note);
  return text;
}

}  // namespace

std::string UnresolvedText(const Json& references, bool with_owner) {
  Rows rows;
  for (const Json& u : references) {
    rows.push_back({Day(u["created_at"]), with_owner ? ShortReference(u["on_type"], u["on"]) : "", Text(u["reference"]),
                    Spaced({Text(u["kind"]), u["link_type"] == "mention" ? "" : Text(u["link_type"])}),
                    with_owner && u["note_id"] != 0 ? "note " + JsonText(u["note_id"]) : "",
                    Text(u[with_owner ? "reason" : "explanation"])});
  }
  return Columned(rows);
}

std::string AnswerText(const std::string& question, const Json& answer, Reader reader) {
  if (question == "schema") return SchemaText(answer);
  if (question == "search") return SearchText(answer);
  if (question == "show") return ShowText(answer, reader);
  if (question == "path") return PathText(answer);
  if (question == "why") return WhyText(answer);
  if (question == "report") return ReportText(answer);
  if (question == "find") return Counted(answer["total"], "node") + "\n" + TableText(answer);
  return JsonText(answer) + "\n";
}

}  // namespace weft
