// Turns an export's records into lake rows. Only the fields named in these files are kept, so no secret is.
//
// Current exports carry no ids of their own, so each row's id is made from what identifies it within its project.
// Older exports get the same ids, which lets a newer export of a project update an older one.
// The API's answers come in the same shape, with what exports lack under keys that start with `weft_`.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "sources/export/path_clues.h"
#include "sources/project_load.h"

namespace weft {

class RecordReader {
 public:
  explicit RecordReader(const Database& lake, Id project = 0) : project_(lake) { project_.id = project; }

  // In any order. Throws BadRecord.
  void Read(std::string_view relation, const JsonObject& record);

  // 0 until a record names it.
  [[nodiscard]] Id project_id() const { return project_.id; }
  PathClues& clues() { return clues_; }
  ProjectLoad Finish(Id project, const std::string& path);

 private:
  // An issue or merge request.
  struct Item {
    Id id = 0;
    std::string_view type;         // GitLab's name for it.
    std::string_view link_column;  // What points to it.
  };

  struct Member {
    Id user = 0;
    std::optional<std::int64_t> access_level, created_by;
    std::optional<Micros> created_at, updated_at, requested_at, expires_at;
  };

  // In record_reader.cc.
  Id ProjectOf(const JsonObject& record, std::string_view key);
  void NoteUsers(const JsonObject& record);
  void ReadAccount(Id user, const JsonObject& account);
  void ReadMember(const JsonObject& member);
  std::optional<Id> ReadLabel(const JsonObject& label);
  std::optional<Id> ReadMilestone(const JsonObject& milestone);
  LakeWriter* Once(const JsonObject& shared, const std::string& table, const std::string& name, Id& id);
  Id Unrepeated(Id id);
  [[nodiscard]] LakeWriter& rows() const { return *project_.rows; }

  // In item_records.cc.
  Item Identify(const JsonObject& record, std::string_view project_key, Item item, std::string_view kind);
  void ReadIssue(const JsonObject& issue);
  void ReadMergeRequest(const JsonObject& request);
  void ReadMetrics(Id request, const JsonObject& metrics);
  std::optional<Id> ReadDiff(Id request, const JsonObject& diff);
  void ReadCommits(Id request, const JsonObject& diff, std::optional<Micros> updated_at, bool may_close);
  void ReadPeople(const JsonObject& request, Id id, std::string_view key, std::string_view table);
  void ReadActivity(const JsonObject& record, const Item& item);
  void ReadNote(const JsonObject& note, const Item& on);

  // In pipeline_records.cc.
  void ReadPipeline(const JsonObject& pipeline);
  void ReadJobs(const JsonObject& holder, Id pipeline, std::optional<Id> stage);

  // In deployment_records.cc.
  void ReadEnvironment(const JsonObject& environment);
  void ReadDeployment(const JsonObject& deployment);

  // In vulnerability_records.cc.
  void ReadVulnerability(const JsonObject& vulnerability);
  std::optional<Id> ReadScanner(const JsonObject& scanner);
  std::optional<Id> ReadIdentifier(const JsonObject& identifier);

  ProjectLoad project_;
  PathClues clues_;
  std::vector<Member> members_;
  absl::flat_hash_set<Id> seen_;           // What an export can repeat, or must not.
  absl::flat_hash_map<Id, int> siblings_;  // Within the record being read.
};

}  // namespace weft
