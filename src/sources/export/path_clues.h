// An export does not name its project. Links in its text can.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

class PathClues {
 public:
  // Only for notes that GitLab wrote in this project: those of a moved issue were written in another.
  void ReadSystemNote(std::string_view body);
  void ReadCommitMessage(std::string_view message);
  void ReadFileName(const std::string& path);

  struct Guess {
    std::vector<std::string> paths;  // Several if the clues conflict.
    std::string_view source;
  };
  // From the most trusted kind of clue there is. `url_root` is the path at which GitLab is served, if any.
  [[nodiscard]] Guess Best(std::string_view url_root) const;

 private:
  std::set<std::string> from_links_, from_merges_, from_file_name_;
};

}  // namespace weft
