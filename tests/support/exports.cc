#include "support/exports.h"

#include <gtest/gtest.h>

namespace weft {
namespace {

using Json = Export::Json;

Json Settings() { return {{"description", "A project"}, {"visibility_level", 10}, {"archived", false}}; }

Json Item(int iid, const std::string& noun, const Json& fields) {
  Json item = {{"iid", iid},
               {"title", noun + " " + std::to_string(iid)},
               {"state", "opened"},
               {"author_id", 1},
               {"created_at", "2024-01-01T12:00:00.000+02:00"}};
  item.update(fields);
  return item;
}

}  // namespace

Export& Export::Record(const std::string& relation, const Json& record) {
  relations_[relation].push_back(record);
  return *this;
}

Export& Export::Issue(int iid, const Json& fields) {
  Json issue = Item(iid, "Issue", fields);
  issue.emplace("project_id", project_id_);
  return Record("issues", issue);
}

Export& Export::MergeRequest(int iid, const Json& fields) {
  Json request = Item(iid, "Request", fields);
  request.emplace("target_project_id", project_id_);
  return Record("merge_requests", request);
}

Export& Export::Member(int user, const std::string& username) {
  return Record("project_members",
                {{"user_id", user}, {"access_level", 30}, {"user", {{"id", user}, {"username", username}}}});
}

Json Export::SystemNote(const std::string& text, const std::string& at) {
  return {{"note", text}, {"system", true}, {"author_id", 1}, {"created_at", at}};
}

Json Export::PushNote(const std::string& path) {
  return SystemNote("added 1 commit\n\n<ul><li>0badc0de - Work</li></ul>\n\n[Compare with previous version](/" + path +
                    "/-/merge_requests/1/diffs?diff_id=1)");
}

std::string Export::Unpacked() {
  std::string root = NewFolder();
  WriteFile(root + "/VERSION", "0.2.4");
  WriteFile(root + "/tree/project.json", Settings().dump());
  for (const auto& [relation, records] : relations_) {
    std::string lines;
    for (const Json& record : records) lines += record.dump() + "\n";
    WriteFile(std::string(root).append("/tree/project/").append(relation).append(".ndjson"), lines);
  }
  return root;
}

std::string Export::Legacy() {
  std::string root = NewFolder();
  Json project = Settings();
  project.update(relations_);
  WriteFile(root + "/VERSION", "0.2.4");
  WriteFile(root + "/project.json", project.dump());
  return root;
}

std::string Export::Packed(const std::string& name) {
  std::string archive = NewFolder() + "/" + name;
  WriteFile(archive, "");
  Shell(Unpacked(), "tar -czf '" + archive + "' .");
  return archive;
}

void Shell(const std::string& folder, const std::string& command) {
  const Outcome outcome = Process({"sh", "-c", "cd \"$0\" && " + command, folder}).Wait();
  EXPECT_EQ(outcome.status, 0) << command << ": " << outcome.err;
}

}  // namespace weft
