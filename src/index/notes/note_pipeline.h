// The SystemNote pipeline: Commits, and the edges that notes can give, from all of their supports.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>

#include "index/changes.h"
#include "index/indexer.h"
#include "index/pass.h"

namespace weft {

class Derivation;
class Directory;
class StoredRows;

class NotePipeline {
 public:
  // `before_writing` runs before each group of writes that a crash must not leave half done unnoticed.
  NotePipeline(const Pass& pass, const Pipeline& pipeline, const NoteOptions& options, NoteDrift& drift,
               std::function<void()> before_writing);
  ~NotePipeline();

  // Both also write the Commits and relations that these roots share with other enabled ones.
  void Rebuild(const Ids& roots);
  void Update(Changes& changes, const Ids& roots);

  [[nodiscard]] std::uint64_t rows_written() const { return rows_written_; }

 private:
  void DeriveAll();
  void RebuildInRanges(const Ids& roots, std::size_t ranges);
  void DeriveInBatches(const NodeSets& owners);
  NodeSets Derive(const NodeSets& owners);
  void Write(Derivation& derived, const NodeSets* owners, const Sql& commits);
  [[nodiscard]] NodeSets Within(const NodeSets& owners, const Ids& roots) const;

  const Pass& pass_;
  const Pipeline& pipeline_;
  const NoteOptions& options_;
  NoteDrift& drift_;
  std::function<void()> before_writing_;
  std::unique_ptr<Directory> directory_;
  std::unique_ptr<StoredRows> stored_;
  std::uint64_t rows_written_ = 0;
};

std::set<std::string> NoteSources(const Pipeline& pipeline);

// Differs between any two sets of options and templates that derive different rows.
std::string NoteDefinition(const NoteOptions& options);

}  // namespace weft
