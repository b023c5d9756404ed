// Other programs, and the files they work on.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

namespace weft {

// Removed with this object.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

// Creates the folders above it.
void WriteFile(const std::string& path, const std::string& text);
std::string ReadFile(const std::string& path);

// A path below the build folder, or the checkout.
std::string Built(const std::string& name);
std::string InCheckout(const std::string& name);

struct Outcome {
  int status = 0;  // 128 + the signal, if one ended it.
  std::string out, err;
  long peak_kib = 0;
};

// Killed with this object, and if this process dies.
class Process {
 public:
  explicit Process(std::vector<std::string> words, const std::string& input = "");
  ~Process();

  Outcome Wait();
  void Signal(int signal) const;
  // What it has written to standard error so far.
  [[nodiscard]] std::string Errors() const { return ReadFile(streams_ / "err"); }
  [[nodiscard]] long ResidentKib() const;

 private:
  TempFolder streams_;
  pid_t id_;
};

// Whether `holds` came true within that time.
bool Eventually(const std::function<bool()>& holds, int seconds = 60);

}  // namespace weft
