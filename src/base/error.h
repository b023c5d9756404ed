// The one exception that weft throws for anything a user can meet.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace weft {

// The values are the process's exit codes.
enum class ErrorKind : std::uint8_t { kFailed = 1, kBusy = 2, kRefused = 3 };

// No field may hold a secret.
struct Problem {
  std::string what;
  std::string cause;
  std::string state;  // What the failure left behind, where a user would wonder.
  std::string fix;
  ErrorKind kind = ErrorKind::kFailed;
  bool may_pass = false;  // Trying the same again is worthwhile.
};

class Error : public std::runtime_error {
 public:
  explicit Error(Problem problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }

 private:
  Problem problem_;
};

}  // namespace weft
