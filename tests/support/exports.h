// Made-up project exports.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/process.h"

namespace weft {

class Export {
 public:
  using Json = nlohmann::json;

  explicit Export(int project_id) : project_id_(project_id) {}

  // Each fills in what GitLab always writes, then `fields`.
  Export& Issue(int iid, const Json& fields = Json::object());
  Export& MergeRequest(int iid, const Json& fields = Json::object());
  Export& Member(int user, const std::string& username);
  Export& Record(const std::string& relation, const Json& record);
  static Json SystemNote(const std::string& text, const std::string& at = "2024-02-01T10:00:00.000Z");
  // A push note, whose link gives the project's path away.
  static Json PushNote(const std::string& path);

  // These write a new copy and return its path, which lasts as long as this object.
  std::string Unpacked();
  std::string Legacy();
  std::string Packed(const std::string& name = "export.tar.gz");

 private:
  std::string NewFolder() { return folder_ / std::to_string(++copies_); }

  int project_id_;
  std::map<std::string, std::vector<Json>> relations_;
  TempFolder folder_;
  int copies_ = 0;
};

// Runs a shell command in `folder`, and fails the test if it fails.
void Shell(const std::string& folder, const std::string& command);

}  // namespace weft
