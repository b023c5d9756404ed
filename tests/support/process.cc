#include "support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/ids.h"

namespace weft {

namespace fs = std::filesystem;

TempFolder::TempFolder() : path_(fs::temp_directory_path() / ("weft-test-" + RandomName())) {
  fs::create_directory(path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void WriteFile(const std::string& path, const std::string& text) {
  fs::create_directories(fs::path(path).parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

std::string ReadFile(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string Built(const std::string& name) { return fs::read_symlink("/proc/self/exe").parent_path() / name; }

std::string InCheckout(const std::string& name) { return Built("../" + name); }

Process::Process(std::vector<std::string> words, const std::string& input) {
  const std::vector<std::string> streams = {streams_ / "in", streams_ / "out", streams_ / "err"};
  WriteFile(streams[0], input);
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  id_ = fork();
  if (id_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < 3; ++stream)
    dup2(open(streams[stream].c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), stream);
  execvp(argv[0], argv.data());
  _exit(127);
}

Process::~Process() {
  if (id_ <= 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::Signal(int signal) const { kill(id_, signal); }

long Process::ResidentKib() const {
  long size = 0, resident = 0;
  std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> size >> resident;
  return resident * (getpagesize() / 1024);
}

bool Eventually(const std::function<bool()>& holds, int seconds) {
  for (const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(seconds); !holds();
       usleep(100'000)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

Outcome Process::Wait() {
  int status = 0;
  rusage usage{};
  wait4(id_, &status, 0, &usage);
  id_ = 0;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), ReadFile(streams_ / "out"),
          ReadFile(streams_ / "err"), usage.ru_maxrss};
}

}  // namespace weft
