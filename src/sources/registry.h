// Which instance a lake holds, and what its projects and users are called.
//
// Ids are unique only within an instance, and sources do not always name theirs. An id that comes with another
// path or username is therefore either a rename or a second instance, and only the user knows which.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "sources/project_load.h"

namespace weft {

// Stands in the place of a URL while the lake holds the demo.
constexpr std::string_view kDemoInstance = "demo";

// Changes stay in memory until Publish. Each refusal is a kRefused Error.
class Registry {
 public:
  // Refuses a lake that something else fills. A lake that holds the demo reads as empty.
  explicit Registry(Database lake);

  [[nodiscard]] bool holds_demo() const { return holds_demo_; }
  [[nodiscard]] bool empty() const { return paths_.empty(); }
  [[nodiscard]] const std::string& url() const { return url_; }
  // Empty for an unknown project.
  [[nodiscard]] std::string PathOf(Id project) const;
  [[nodiscard]] bool WasAt(Id project, const std::string& path) const;
  // The project that is at `path`, or else was. 0 if none.
  [[nodiscard]] Id ProjectAt(const std::string& path) const;

  // Refuses a graph that holds projects of another lake.
  void RequireOwnGraph(const Database& graph) const;
  void AdmitUrl(const std::string& url, bool move_confirmed);
  void Admit(const ProjectLoad& project, bool renames_confirmed);

  // Writes the instance, the users, and where every project is and was. Returns the number of versions written.
  std::uint64_t Publish();

 private:
  void AdmitPath(Id project, const std::string& path, bool renames_confirmed);
  void ClearWayFor(const std::string& path, bool renames_confirmed);
  void AdmitUser(Id user, const Account& account, bool renames_confirmed);
  void StageProjects(LakeWriter& rows) const;

  Database lake_;
  bool holds_demo_ = false;
  std::string url_;
  std::map<Id, std::string> paths_;
  std::map<std::string, Id> by_path_;  // In lower case, as are the keys below.
  std::map<std::string, Id> redirects_;
  std::map<Id, Account> users_;
  std::map<std::string, Id> by_username_;
  std::set<Id> changed_users_;
};

}  // namespace weft
