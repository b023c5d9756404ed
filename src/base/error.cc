#include "base/error.h"

#include <utility>

#include "base/text.h"

namespace weft {
namespace {

std::string Describe(const Problem& problem) {
  std::string text = Printable(problem.what);
  const auto add = [&](const char* label, const std::string& line) {
    if (!line.empty()) text += label + Printable(line);
  };
  add("\n  cause: ", problem.cause);
  add("\n  state: ", problem.state);
  add("\n  fix:   ", problem.fix);
  return text;
}

}  // namespace

Error::Error(Problem problem) : std::runtime_error(Describe(problem)), problem_(std::move(problem)) {}

}  // namespace weft
