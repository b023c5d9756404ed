// The named questions. The terminal, the web page and MCP all ask these, and none of them passes SQL.
#pragma once

#include <mutex>

#include "query/arguments.h"
#include "query/edge_directory.h"
#include "query/limits.h"

namespace weft {

struct AnswerOptions {
  std::string gitlab_url;        // If empty, the lake's.
  std::string reports;           // The user's own: a folder or a file.
  std::optional<Limits> limits;  // For HTTP and MCP, whose processes also keep an EdgeDirectory.
};

struct Asking;

struct Question {
  std::string name, doc;
  Parameters parameters;
  Json (*answer)(Asking&);
};

const std::vector<Question>& Questions();
// Throws on an unknown name.
const Question& QuestionNamed(const std::string& name);

// Thread-safe.
class Answers {
 public:
  Answers(Database lake, Database graph, AnswerOptions options);

  Json Ask(const std::string& question, const Json& arguments);
  // Returns once questions are as quick as they will get.
  void WarmUp() { directory_.CatchUp(); }

 private:
  // Where GitLab is, or empty.
  std::string GitLab();

  Database lake_, graph_;
  AnswerOptions options_;
  EdgeDirectory directory_{graph_};
  std::mutex mutex_;
  std::string gitlab_;
  std::optional<Clock::time_point> gitlab_read_;
};

}  // namespace weft
