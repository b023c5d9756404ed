// The commands that ask the graph a question.
#pragma once

#include "cli/session.h"

namespace weft {

struct AnswerOptions;

// What the command line gave. Those that a question does not take stay empty.
struct QuestionArguments {
  std::map<std::string, std::string> texts;
  std::map<std::string, std::vector<std::string>> lists;
  std::map<std::string, std::uint64_t> counts;
  bool confidential = false;
};

void RunQuestion(Session& session, const std::string& question, QuestionArguments given);
void RunExport(Session& session, QuestionArguments given);
void RunMcp(Session& session, const char* version);

// With the limits that HTTP and MCP have, if `limited`.
AnswerOptions ReadAnswerOptions(const Settings& settings, bool limited);

}  // namespace weft
