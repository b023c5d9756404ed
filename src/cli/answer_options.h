// What the commands that ask a question take. Only main.cc includes it, since CLI11 is slow to compile.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "base/text.h"
#include "cli/answer_commands.h"

namespace weft {

// Declares a command's options, each of which fills the argument of that name.
class QuestionOptions {
 public:
  QuestionOptions(CLI::App& command, QuestionArguments& given) : command_(command), given_(given) {}

  CLI::Option* Text(const char* flag, const char* name, const char* type, const char* help) {
    const auto keep = [&given = given_, name](const std::string& value) { given.texts[name] = value; };
    return command_.add_option_function<std::string>(flag, keep, help)->type_name(type);
  }
  void Count(const char* flag, const char* name, const char* help) {
    const auto keep = [&given = given_, name](std::uint32_t value) { given.counts[name] = value; };
    command_.add_option_function<std::uint32_t>(flag, keep, help)->type_name("N");
  }
  void List(const char* flag, const char* name, const char* type, const char* help) {
    const auto keep = [&given = given_, name](const std::vector<std::string>& values) { given.lists[name] = values; };
    command_.add_option_function<std::vector<std::string>>(flag, keep, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name(type);
  }

  CLI::Option* Reference(const char* flag, const char* name) {
    return Text(flag, name, "", "path#1, path!1, path@SHA, path:pipeline:1, @username, a path, or a GitLab URL");
  }
  void Ends() {
    Reference("FROM", "from")->required();
    Reference("TO", "to")->required();
  }
  void Within() { Text("--in", "in", "PATH", "Only within this project or group"); }
  void Walk() {
    List("--kind", "kinds", "KIND,...", "Only these kinds of edge, as closes,mentions");
    List("--through", "through", "TYPE,...",
         "Also pass through user, project, group, label, milestone, runner or environment");
  }
  void Neighbourhood() {
    Count("--depth", "depth", "Follow links this far (default 1)");
    Walk();
    Count("--limit", "limit", "Links of each kind; 0 for all (default 20)");
  }

 private:
  CLI::App& command_;
  QuestionArguments& given_;
};

using AddCommand = std::function<CLI::App&(const char* name, const char* summary, const char* example,
                                           const std::function<void(Session&)>& run)>;

inline void AddAnswerCommands(const AddCommand& add, QuestionArguments& given) {
  const auto question = [&](const char* name, const char* summary, const char* example) -> CLI::App& {
    return add(name, summary, example, [&given, name](Session& session) { RunQuestion(session, name, given); });
  };
  QuestionOptions show(
      question("show", "Print an item, its links and its timeline", "show 'group/project#1' --depth 2"), given);
  show.Reference("REF", "ref")->required();
  show.Neighbourhood();
  show.Text("--direction", "direction", "out|in", "Only links that go this way");
  show.Count("--offset", "offset", "Skip this many links of each kind");

  CLI::App& search_command = question("search", "Find items by the words of their titles", "search charged twice");
  const auto keep_words = [&given](const std::vector<std::string>& words) { given.texts["text"] = Join(words, " "); };
  search_command
      .add_option_function<std::vector<std::string>>("TEXT", keep_words, "Words that must all be in the title")
      ->required()
      ->type_name("");
  QuestionOptions search(search_command, given);
  search.List("--type", "types", "TYPE,...", "Only these node types, as merge_request");
  search.Within();
  search.Count("--limit", "limit", "Most results; 0 for all (default 20)");

  QuestionOptions path(question("path", "Print the shortest chain of links between two items",
                                "path 'shop/api#6' shop/api:deployment:3"),
                       given);
  path.Ends();
  path.Walk();
  path.Count("--max-steps", "max_steps", "Give up beyond this length (default 8)");

  QuestionOptions why(
      question("why", "Quote the notes and rows behind the links between two items", "why 'shop/api!4' 'shop/api#6'"),
      given);
  why.Ends();
  why.Count("--limit", "limit", "Quotations for each link; 0 for all (default 50)");

  QuestionOptions report(
      question("report", "Run a ready-made report, or list them", "report review-wait --in shop --since 90d"), given);
  report.Text("NAME", "name", "", "A report, or a .sql file of your own");
  report.Text("REF", "ref", "", "For trace, the issue");
  report.Within();
  report.Text("--since", "since", "TIME", "Only from this time, as 2026-01-31 or 90d");
  report.Count("--limit", "limit", "Most rows; 0 for all (default 100, and all with --json)");

  CLI::App& export_command = add("export", "Draw what is near an item, or write the whole graph to files",
                                 "export 'shop/api#6' --format dot | dot -Tsvg >issue.svg",
                                 [&given](Session& session) { RunExport(session, given); });
  QuestionOptions exported(export_command, given);
  exported.Reference("REF", "ref");
  exported.Text("--format", "format", "F", "With REF the default is mermaid, and without it csv")
      ->check(CLI::IsMember({"mermaid", "dot", "csv", "parquet"}));
  exported.Text("--out", "out", "DIR", "A new folder, for csv and parquet");
  exported.Neighbourhood();
  export_command.add_flag("--confidential", given.confidential, "Include confidential items");

  add("mcp", "Answer a coding agent: the Model Context Protocol on standard input and output", "mcp --data ~/.weft",
      [](Session& session) { RunMcp(session, WEFT_VERSION); });
}

}  // namespace weft
