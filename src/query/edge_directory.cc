#include "query/edge_directory.h"

#include <algorithm>

#include "base/error.h"
#include "base/log.h"
#include "ontology/graph_tables.h"
#include "query/edges.h"

namespace weft {
namespace {

// About 250 MiB of entries. A larger graph is scanned.
constexpr std::int64_t kMostEdges = 50'000'000;
constexpr std::uint64_t kPathBits = UINT32_MAX;

std::uint64_t HashOf(Id node) { return (static_cast<std::uint64_t>(node) * 0x9E3779B97F4A7C15) & ~kPathBits; }

void SortAndThin(std::vector<std::uint64_t>& entries, std::size_t from) {
  const auto first = entries.begin() + static_cast<std::ptrdiff_t>(from);
  std::sort(first, entries.end());
  entries.erase(std::unique(first, entries.end()), entries.end());
}

}  // namespace

bool EdgeDirectory::Covers(const std::string& type) { return !IsHub(type) && type != "Note"; }

EdgeDirectory::Parts EdgeDirectory::ListParts(Store& store) const {
  Parts parts;
  store.ForEachRow({"SELECT concat(name, ' ', toString(bytes_on_disk), ' ', toString(modification_time)), name, rows "
                    "FROM system.parts WHERE database = {} AND table = '{}' AND active",
                    {Sql::Value(graph_.name), EdgeTable().name}},
                   [&](const Row& row) { parts[row.Text(0)] = {row.Text(1), row.Int(2)}; });
  return parts;
}

// Absent if the part has been merged away meanwhile.
std::optional<EdgeDirectory::Listing> EdgeDirectory::Read(const Part& part) const {
  std::vector<Sql> covered;
  for (const NodeType& type : Ontology::Builtin().nodes()) {
    if (Covers(type.name)) covered.push_back({"'{}'", {type.name}});
  }
  Listing listing;
  std::int64_t rows = 0;
  graph_.store.ForEachBlock({"SELECT traversal_path, source_id, source_kind IN ({0}), target_id, target_kind IN ({0}) "
                             "FROM {1} WHERE _part = {2}",
                             {Sql::Join(covered, ", "), graph_.Table(EdgeTable().name), Sql::Value(part.name)}},
                            [&](const Block& block) {
                              const std::size_t before = listing.entries.size();
                              for (std::size_t row = 0; row < block.rows; ++row, ++rows) {
                                if (listing.paths.empty() || listing.paths.back() != block[0].Text(row))
                                  listing.paths.emplace_back(block[0].Text(row));
                                for (const std::size_t end : {1, 3}) {
                                  if (block[end + 1].Int(row) != 0)
                                    listing.entries.push_back(HashOf(block[end].Int(row)) | (listing.paths.size() - 1));
                                }
                              }
                              SortAndThin(listing.entries, before);
                            });
  if (rows != part.rows) return std::nullopt;
  SortAndThin(listing.entries, 0);
  listing.entries.shrink_to_fit();
  return listing;
}

void EdgeDirectory::Learn(const Parts& parts) try {
  for (const auto& [identity, part] : parts) {
    std::optional<Listing> listing = Read(part);
    const std::lock_guard lock(mutex_);
    if (listing) known_[identity] = std::move(*listing);
  }
} catch (const Error& error) {
  LogFailure("reading where edges lie", error);  // Questions scan until a later one succeeds in this.
}

EdgeDirectory::Hints EdgeDirectory::Find(Store& store, const std::vector<Id>& nodes) {
  Parts parts;
  try {
    parts = ListParts(store);
  } catch (const Error& error) {
    // A user without the right to read system.parts can still scan.
    if (error.problem().may_pass) throw;
    Trace(error.what());
  }
  const std::lock_guard lock(mutex_);
  const bool idle = !learning_.valid() || learning_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  if (idle) std::erase_if(known_, [&](const auto& known) { return !parts.contains(known.first); });
  Hints hints{.has_all_parts = !parts.empty()};
  Parts wanted;
  std::int64_t edges = 0;
  for (const auto& [identity, part] : parts) {
    edges += part.rows;
    const auto known = known_.find(identity);
    if (known == known_.end()) {
      hints.has_all_parts = false;
      if (part.rows >= smallest_part_) wanted[identity] = part;
      continue;
    }
    hints.parts.push_back(part.name);
    const Listing& listing = known->second;
    for (const Id node : nodes) {
      for (auto entry = std::ranges::lower_bound(listing.entries, HashOf(node));
           entry != listing.entries.end() && (*entry & ~kPathBits) == HashOf(node); ++entry) {
        hints.paths.push_back(listing.paths[*entry & kPathBits]);
      }
    }
  }
  if (idle && !wanted.empty() && edges <= kMostEdges)
    learning_ = std::async(std::launch::async, [this, wanted] { Learn(wanted); });
  return hints;
}

void EdgeDirectory::CatchUp() {
  // The first round may only join one that began with older parts.
  for (int round = 0; round < 2; ++round) {
    Find(graph_.store, {});
    std::unique_lock lock(mutex_);
    const std::shared_future<void> learning = learning_;
    lock.unlock();
    if (learning.valid()) learning.wait();
  }
}

}  // namespace weft
