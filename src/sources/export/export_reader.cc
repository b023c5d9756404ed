#include "sources/export/export_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "sources/export/archive.h"
#include "sources/export/legacy_file.h"

namespace weft {
namespace {

constexpr const char* kFix = "export the project again, and import that file as it is";

enum class Part : std::uint8_t { kOther, kSettings, kRelation, kLegacy, kGroupData, kLooseRelation };

struct Member {
  Part part = Part::kOther;
  std::string root;  // The folders above the export's own.
  std::string relation;
};

Member Classify(const std::string& name) {
  std::vector<std::string> parts;
  for (const std::string_view part : Split(name, '/')) {
    if (!part.empty() && part != ".") parts.emplace_back(part);
  }
  // A user's upload, under uploads/<secret>/, can have any name. macOS adds a `._` twin to each file.
  const std::size_t n = parts.size();
  if (n == 0 || parts.back().starts_with("._") || (n >= 3 && parts[n - 3] == "uploads")) return {};
  const auto under = [&](std::initializer_list<std::string> folders) {
    return n > folders.size() && std::equal(folders.begin(), folders.end(), parts.end() - 1 - std::ssize(folders));
  };
  const auto root = [&](std::ptrdiff_t depth) { return Join({parts.begin(), parts.end() - depth}, "/"); };
  const std::string& file = parts.back();
  if (file == "project.json")
    return under({"tree"}) ? Member{Part::kSettings, root(2)} : Member{Part::kLegacy, root(1)};
  if (file.ends_with(".ndjson") && under({"tree", "project"}))
    return {Part::kRelation, root(3), file.substr(0, file.rfind('.'))};
  if (file.ends_with(".ndjson") && under({"project"})) return {Part::kLooseRelation};
  return {file == "group.json" || under({"tree", "groups"}) ? Part::kGroupData : Part::kOther};
}

class ExportReader {
 public:
  ExportReader(const std::string& path, const Database& lake)
      : path_(path), tree_(std::make_unique<RecordReader>(lake)), legacy_(std::make_unique<RecordReader>(lake)) {}

  std::unique_ptr<RecordReader> Read() {
    ForEachFile(path_, [&](const std::string& name, const ChunkSource& chunks) { ReadFile(name, chunks); });
    if (seen_.contains(Part::kSettings)) return std::move(tree_);
    if (seen_.contains(Part::kRelation)) NotAnExport("it has tree/project/ but no tree/project.json");
    // Its project.json would read as a legacy project with nothing in it.
    if (seen_.contains(Part::kLooseRelation))
      NotAnExport("it is only the inside of an export's tree/; give the folder above");
    if (seen_.contains(Part::kLegacy)) return std::move(legacy_);
    NotAnExport(seen_.contains(Part::kGroupData) ? "it is a group export, which holds no issues or merge requests"
                                                 : "it has neither tree/project.json nor project.json");
  }

 private:
  void ReadFile(const std::string& name, const ChunkSource& chunks) {
    const Member member = Classify(name);
    const bool has_tree = seen_.contains(Part::kSettings) || seen_.contains(Part::kRelation);
    seen_.insert(member.part);
    // Some versions write both layouts.
    const bool is_tree = member.part == Part::kSettings || member.part == Part::kRelation;
    if (!is_tree && (member.part != Part::kLegacy || has_tree)) return;
    if (root_.value_or(member.root) != member.root) {
      NotAnExport(fmt::format("it holds several, under \"{}\" and \"{}\"; give each as its own argument",
                              root_.value_or(""), member.root));
    }
    root_ = member.root;
    const std::string place = fmt::format("{} in {}", name.starts_with("./") ? name.substr(2) : name, path_);
    if (member.part == Part::kRelation) {
      return ForEachJsonLine(chunks, place, kFix,
                             [&](const JsonObject& record) { tree_->Read(member.relation, record); });
    }
    RecordReader& records = member.part == Part::kLegacy ? *legacy_ : *tree_;
    ForEachProjectRecord(chunks, place, kFix,
                         [&](std::string_view relation, const JsonObject& record) { records.Read(relation, record); });
  }

  [[noreturn]] void NotAnExport(const std::string& cause) const {
    throw Error({.what = path_ + " is not one GitLab project export",
                 .cause = cause,
                 .fix = "give the .tar.gz file from the project's Settings > General > Advanced > Export project"});
  }

  const std::string& path_;
  std::unique_ptr<RecordReader> tree_, legacy_;
  std::set<Part> seen_;
  std::optional<std::string> root_;
};

}  // namespace

std::unique_ptr<RecordReader> ReadExport(const std::string& path, const Database& lake) {
  std::unique_ptr<RecordReader> records = ExportReader(path, lake).Read();
  records->clues().ReadFileName(path);
  return records;
}

}  // namespace weft
