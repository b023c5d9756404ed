// Runs docs/cookbook.md: each `sh` block, in order, and the lines of a `text` block must be in what came before it.

#include "base/text.h"
#include "support/stores.h"

namespace weft {
namespace {

TEST(Cookbook, ItsCommandsRunAndPrintWhatItShows) {
  const TempFolder folder;
  const std::string page = ReadFile(InCheckout("docs/cookbook.md"));
  std::string fence, script, printed;
  int recipes = 0;
  for (const std::string_view line : Split(page, '\n')) {
    if (line == "```" && fence == "```sh") {
      const Outcome outcome =
          Process({"bash", "-eo", "pipefail", "-c", "cd \"$0\"; PATH=$1:$PATH\n" + script, folder.path(), Built("")})
              .Wait();
      EXPECT_EQ(outcome.status, 0) << script << outcome.err;
      printed = outcome.out;
      script.clear();
      ++recipes;
    }
    if (line.starts_with("```")) {
      fence = fence.empty() ? line : "";
    } else if (fence == "```sh") {
      script.append(line).append("\n");
    } else if (fence == "```text") {
      EXPECT_THAT(printed, testing::HasSubstr(std::string(line)));
    }
  }
  EXPECT_GE(recipes, 8);
}

}  // namespace
}  // namespace weft
