// Holds the manual to the program.

#include <csignal>
#include <filesystem>
#include <regex>
#include <set>

#include "base/text.h"
#include "support/gitlab_api.h"
#include "support/gitlab_database.h"
#include "support/service.h"
#include "support/stores.h"

namespace weft {
namespace {

using testing::HasSubstr;

std::unique_ptr<Process> StartIn(const TempFolder& folder, const std::string& script) {
  return std::make_unique<Process>(
      Lines{"bash", "-eo", "pipefail", "-c", "cd \"$0\"; PATH=$1:$PATH\n" + script, folder.path(), Built("")});
}

Outcome RunIn(const TempFolder& folder, const std::string& script) { return StartIn(folder, script)->Wait(); }

Lines Matches(const std::string& text, const char* pattern) {
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), regex, 1), {}};
}

std::string Manual() {
  std::set<std::string> pages = {InCheckout("README.md")};
  for (const auto& entry : std::filesystem::directory_iterator(InCheckout("docs"))) {
    if (entry.path().extension() == ".md" && entry.path().stem() != "cookbook") pages.insert(entry.path());
  }
  std::string text;
  for (const std::string& page : pages) text += ReadFile(page);
  return text;
}

// Each `sh` block, in order. The lines of a `text` block must be in what came before it.
TEST(Docs, TheCookbooksCommandsRunAndPrintWhatItShows) {
  const TempFolder folder;
  const std::string page = ReadFile(InCheckout("docs/cookbook.md"));
  std::string fence, script, printed;
  int recipes = 0;
  for (const std::string_view line : Split(page, '\n')) {
    if (line == "```" && fence == "```sh") {
      const Outcome outcome = RunIn(folder, script);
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
      EXPECT_THAT(printed, HasSubstr(std::string(line)));
    }
  }
  EXPECT_GE(recipes, 8);
}

TEST(Docs, TheOtherPagesCommandsRunOnTheDemo) {
  const TempFolder folder;
  ASSERT_EQ(RunIn(folder, "weft demo").status, 0);
  const Lines commands = Matches(Manual(), R"(\n    (weft (?!run|pull|replicate|import)(?:[^\n"]|"[^"]*")*))");
  for (const std::string& command : commands) {
    const Outcome outcome = RunIn(folder, std::regex_replace(command, std::regex(R"( \[--[^\]]*\])"), ""));
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
  }
  EXPECT_GE(commands.size(), 15U);
}

TEST(Docs, TheCommandsThatNeedAServerOrAnExportRunOnMadeUpOnes) {
  GitLabModel model(1);
  model.projects = {{11, "group/project"}, {12, "another/project"}};
  for (int issue = 0; issue < 6; ++issue) model.OpenIssue(11);
  const GitLabApi api(model);
  GitLabDatabase postgres;
  postgres.Become(model);
  const NatsServer nats;
  Server clickhouse;
  CreateLakeTables({clickhouse.store(), "lake"}, {"siphon_users"});
  const std::vector<std::pair<std::string, std::string>> stand_ins = {
      {"build/weft", "weft"},
      {"GITLAB_TOKEN=... ", ""},
      {"pull https://gitlab.com", "pull " + api.url()},
      {"pull https://gitlab.example.com", "pull " + api.url()},
      {"postgres://weft@db.example.com/gitlabhq_production", postgres.url()},
      {"--clickhouse URL", "--clickhouse " + clickhouse.url()},
      {"nats://nats:4222", nats.url()}};
  const std::string start = std::string("export GITLAB_TOKEN=") + GitLabApi::kToken + "; exec ";
  const Lines commands = Matches(Manual(), R"(\n    ((?:\S+ )?build/weft .*|weft (?:run|pull|replicate|import).*))");
  EXPECT_GE(commands.size(), 10U);
  const TempFolder readme;
  for (std::string command : commands) {
    const TempFolder own;
    const TempFolder& folder = command.find("build/") == std::string::npos ? own : readme;
    for (const auto& [shown, real] : stand_ins) command = ReplaceAll(command, shown, real);
    for (const auto& [file, id] : {std::pair("api", 1), std::pair("web", 2)}) {
      const Export::Json notes = {{"notes", {Export::PushNote(std::string("shop/") + file)}}};
      std::filesystem::copy_file(Export(id).MergeRequest(1, notes).Packed(), own / (std::string(file) + ".tar.gz"));
    }
    const std::unique_ptr<Process> process = StartIn(folder, start + command);
    if (command.starts_with("weft run") || command.starts_with("weft replicate")) {
      EXPECT_TRUE(Eventually([&] { return process->Errors().find("Running as") != std::string::npos; })) << command;
      process->Signal(SIGTERM);
    }
    const Outcome outcome = process->Wait();
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
  }
}

TEST(Docs, EachCommandHasAnExampleAndTheOptionsThatTheManualGivesIt) {
  const TempFolder folder;
  const std::string manual = Manual(), general = RunIn(folder, "weft --help").out;
  Lines commands = Matches(general, R"(\n  ([a-z]+)  +[A-Z])");
  for (const std::string& verb : Matches(RunIn(folder, "weft persons --help").out, R"(\n  ([a-z]+)  +[A-Z])"))
    commands.push_back("persons " + verb);
  EXPECT_GE(commands.size(), 30U);
  for (const std::string& command : commands) {
    const std::string help = RunIn(folder, "weft " + command + " --help").out;
    EXPECT_THAT(help, HasSubstr("Example:\n  weft " + command));
    if (command == "persons") continue;
    for (const std::string& use : Matches(manual, ("(?:weft |`)" + command + "( [^`\n]*)").c_str())) {
      for (const std::string& option : Matches(use, "[ \\[](--[a-z-]+)"))
        EXPECT_THAT(help + general, HasSubstr(option)) << command << use;
    }
  }
}

TEST(Docs, ConformanceNamesTestsThatExist) {
  std::set<std::string> known;
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int suite = 0; suite < all.total_test_suite_count(); ++suite) {
    for (int test = 0; test < all.GetTestSuite(suite)->total_test_count(); ++test)
      known.emplace(Split(all.GetTestSuite(suite)->GetTestInfo(test)->name(), '/').front());
  }
  for (const auto& entry : std::filesystem::directory_iterator(InCheckout("tests/scenarios")))
    known.insert(entry.path().filename());
  const Lines named = Matches(ReadFile(InCheckout("docs/conformance.md")), R"(`([A-Z][A-Za-z]{14,}|\w+\.yaml)`)");
  EXPECT_GE(named.size(), 25U);
  for (const std::string& name : named) EXPECT_TRUE(known.contains(name)) << name;
}

}  // namespace
}  // namespace weft
