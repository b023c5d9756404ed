#include "cli/answer_commands.h"

#include <filesystem>

#include "base/log.h"
#include "base/text.h"
#include "base/url.h"
#include "cli/answer_text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "query/answers.h"
#include "query/drawing.h"
#include "query/table_export.h"

namespace weft {
namespace {

constexpr std::int64_t kMostMib = 1 << 30;

void ExportDrawing(Session& session, QuestionArguments& given, bool mermaid) {
  NodeReader nodes(session.GraphToRead());
  const WalkRules rules = WalkRulesOf(given.lists["kinds"], given.lists["through"]);
  const NodeCard centre = LocateNode(nodes, given.texts["ref"]);
  if (centre.confidential && !given.confidential) {
    throw Error({.what = centre.reference + " is confidential",
                 .state = "nothing was exported",
                 .fix = "add --confidential to export it all the same",
                 .kind = ErrorKind::kRefused});
  }
  const std::uint64_t limit = given.counts.try_emplace("limit", kLinksPerGroup).first->second;
  const auto depth = static_cast<std::int64_t>(given.counts["depth"]);
  const std::vector<LinkGroup> groups =
      LinksOf(nodes, centre, {.kinds = rules.kinds, .limit = limit == 0 ? INT64_MAX : limit});
  const Neighbourhood near = WalkOut(nodes, centre, groups, rules, depth, given.confidential);
  Print(mermaid ? DrawMermaid(centre, near.steps) : DrawDot(centre, near.steps));
  if (near.cut_short) Log("Not every link is drawn. Raise --limit, or choose some with --kind.");
}

}  // namespace

AnswerOptions ReadAnswerOptions(const Settings& settings, bool limited) {
  AnswerOptions options{settings.Text("answers.gitlab_url"), settings.Text("answers.reports")};
  if (!options.gitlab_url.empty() && !ParseUrl(options.gitlab_url))
    settings.Reject("answers.gitlab_url", "an address, as https://gitlab.example.com");
  if (!limited) return options;
  options.limits = {settings.Seconds("answers.seconds"), std::min(settings.Positive("answers.memory_mib"), kMostMib),
                    std::min<std::int64_t>(settings.Positive("answers.rows"), INT32_MAX)};
  return options;
}

void RunQuestion(Session& session, const std::string& question, QuestionArguments given) {
  AnswerOptions options = ReadAnswerOptions(session.settings(), false);
  // Only here can a report be named by its file: whoever runs this could run any SQL.
  if (question == "report" && given.texts["name"].ends_with(".sql")) {
    options.reports = given.texts["name"];
    given.texts["name"] = std::filesystem::path(options.reports).stem();
  }
  if (session.json() && question != "search") given.counts.try_emplace("limit", 0);
  if (question == "path") given.counts.erase("limit");
  Json arguments = given.texts;
  arguments.update(given.lists);
  arguments.update(given.counts);
  const Database graph = session.GraphToRead();
  const Json answer = Answers(session.Lake(), graph, options).Ask(question, arguments);
  session.json() ? PrintJson(answer) : Print(AnswerText(question, answer, Reader::kPerson));
}

void RunShow(Session& session, const std::string& reference, std::uint64_t limit) {
  RunQuestion(session, "show", {.texts = {{"ref", reference}}, .counts = {{"limit", limit}}});
}

void RunListUnresolved(Session& session, std::uint64_t limit) {
  const Json references = UnresolvedJson(UnresolvedOf(session.GraphToRead(), nullptr, limit == 0 ? INT64_MAX : limit));
  if (session.json()) return PrintJson({{"unresolved", references}});
  if (references.empty()) Log("Every reference resolves.");
  Print(UnresolvedText(references, true));
}

void RunExport(Session& session, QuestionArguments given) {
  const bool has_centre = given.texts.contains("ref"), has_folder = given.texts.contains("out");
  const std::string format = given.texts.try_emplace("format", has_centre ? "mermaid" : "csv").first->second;
  const bool draws = format == "mermaid" || format == "dot";
  if (draws != has_centre || draws == has_folder || (!draws && (!given.lists.empty() || !given.counts.empty()))) {
    throw Error({.what = "those options do not go together",
                 .cause = "Mermaid and DOT draw what is near one item; CSV and Parquet hold the whole graph",
                 .fix = "run `weft export REF --format mermaid|dot`, or `weft export --format csv|parquet --out DIR`"});
  }
  if (draws) return ExportDrawing(session, given, format == "mermaid");
  const Tally files =
      ExportTables(session.GraphToRead(), {given.texts["out"], format == "parquet", given.confidential});
  if (session.json()) return PrintJson({{"files", ToJson(files)}, {"confidential", given.confidential}});
  Print(given.confidential ? "Confidential items are included, and marked.\n"
                           : "Confidential items, their comments and their edges are left out.\n");
  Print(Section("Rows written to " + Printable(given.texts["out"]), files));
}

}  // namespace weft
