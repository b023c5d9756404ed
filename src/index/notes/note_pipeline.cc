#include "index/notes/note_pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <iterator>

#include "base/parallel.h"
#include "index/notes/affected_owners.h"
#include "index/notes/evidence_reader.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

std::size_t DivideUp(std::uint64_t total, std::uint64_t each) { return (total + each - 1) / each; }

NodeSets OwnersTiedTo(const Ids& families, const std::vector<StoredRows::Tie>& ties) {
  NodeSets owners;
  for (const StoredRows::Tie& tie : ties) {
    if (Contains(families, tie.family)) owners[tie.type].push_back(tie.owner);
  }
  return Sorted(std::move(owners));
}

// The families whose Commits are not the same ones on both sides.
Ids Reshaped(std::vector<std::pair<Id, Id>> before, std::vector<std::pair<Id, Id>> after) {
  std::ranges::sort(before);
  std::ranges::sort(after);
  std::vector<std::pair<Id, Id>> differing;
  std::ranges::set_symmetric_difference(before, after, std::back_inserter(differing));
  std::vector<Id> families(differing.size());
  std::ranges::transform(differing, families.begin(), &std::pair<Id, Id>::first);
  return ToIds(std::move(families));
}

}  // namespace

NotePipeline::NotePipeline(const Pass& pass, const Pipeline& pipeline, const NoteOptions& options, NoteDrift& drift,
                           std::function<void()> before_writing)
    : pass_(pass),
      pipeline_(pipeline),
      options_(options),
      drift_(drift),
      before_writing_(std::move(before_writing)),
      directory_(std::make_unique<Directory>(pass.lake, pass.places)),
      stored_(std::make_unique<StoredRows>(pass, pipeline)) {}

NotePipeline::~NotePipeline() = default;

void NotePipeline::Rebuild(const Ids& roots) {
  std::uint64_t largest = 0;
  for (const std::string& table : NoteSources(pipeline_)) largest = std::max(largest, pass_.lake.Size(table));
  const auto batch = static_cast<std::uint64_t>(options_.batch_size);
  if (roots == pass_.enabled && largest <= batch && options_.partitions == 1) return DeriveAll();
  RebuildInRanges(roots, options_.partitions);
}

void NotePipeline::DeriveAll() {
  Derivation derived(pass_, pipeline_, nullptr);
  EvidenceReader(pass_, pipeline_, options_, *directory_, derived, drift_).Read(nullptr);
  derived.Finish();
  Write(derived, nullptr, "true");
}

// Ranges follow the lake's sort order, and hold about equally many notes.
void NotePipeline::RebuildInRanges(const Ids& roots, std::size_t ranges) {
  std::vector<std::uint64_t> weights(pass_.places.all().size(), 1);
  pass_.lake.store().ForEachRow({"SELECT {} AS _place, count() FROM {} GROUP BY _place",
                                 {pass_.ontology.Node("Note").place, pass_.lake.Versions(kNotes)}},
                                [&](const Row& row) {
                                  if (const PlaceIndex place = pass_.places.Find(row.Int(0)); place != kNoPlace)
                                    weights[place] += row.Int(1);
                                });
  std::vector<PlaceIndex> chosen;
  std::uint64_t total = 0;
  for (PlaceIndex place = 0; place < weights.size(); ++place) {
    if (!Contains(roots, pass_.places[place].root)) continue;
    chosen.push_back(place);
    total += weights[place];
  }
  // Lookups by id need about twice the memory that a load of everything does.
  const std::uint64_t share =
      DivideUp(total, std::max({ranges, DivideUp(2 * total, options_.batch_size), std::size_t{1}}));
  if (total > pass_.lake.Size(kNotes) / 4) {
    for (const std::string& table : NoteSources(pipeline_)) pass_.lake.Survey(table);
  }
  for (auto begin = chosen.begin(), end = begin; begin != chosen.end(); begin = end) {
    std::vector<Id> keys;
    for (std::uint64_t weight = 0; end != chosen.end() && weight < share; weight += weights[*end++]) {
      keys.push_back(pass_.places[*end].key);
    }
    // The ranges leave no gaps, so they also cover stored rows under paths that no place has now.
    std::vector<Sql> paths = {UnderRoots(roots)};
    if (begin != chosen.begin()) paths.push_back({"traversal_path >= {}", {Sql::Value(pass_.places[*begin].path)}});
    if (end != chosen.end()) paths.push_back({"traversal_path < {}", {Sql::Value(pass_.places[*end].path)}});
    stored_->LoadTwins();
    NodeSets owners = OwnersIn(pass_, pipeline_, ToIds(std::move(keys)));
    Merge(owners, stored_->OwnersUnder(Sql::All(paths)));
    DeriveInBatches(owners);
  }
}

void NotePipeline::Update(Changes& changes, const Ids& roots) {
  stored_->LoadTwins();
  const NodeSets owners = AffectedOwners(pass_, pipeline_, *directory_, *stored_, changes);
  DeriveInBatches(roots == pass_.enabled || owners.empty() ? owners : Within(owners, roots));
}

// The owners that the lake or the graph has under these roots.
NodeSets NotePipeline::Within(const NodeSets& owners, const Ids& roots) const {
  std::vector<Id> keys;
  for (const Place& place : pass_.places.all()) {
    if (Contains(roots, place.root)) keys.push_back(place.key);
  }
  NodeSets there = OwnersIn(pass_, pipeline_, ToIds(std::move(keys)));
  Merge(there, stored_->OwnersUnder(UnderRoots(roots)));
  return Without(owners, Without(owners, there));
}

void NotePipeline::DeriveInBatches(const NodeSets& owners) {
  // An item has about this many notes, and a Commit next to none.
  constexpr std::uint64_t kNotesPerItem = 10;
  const std::size_t commits = IdsOf(owners, *pipeline_.node).size();
  const std::size_t batches = DivideUp((CountNodes(owners) - commits) * kNotesPerItem + commits, options_.batch_size);
  for (std::size_t batch = 0; batch < batches; ++batch) {
    NodeSets next;
    for (const auto& [type, ids] : owners) {
      const auto cut = [&, &all = ids](std::size_t i) { return all.begin() + std::ssize(all) * Id(i) / Id(batches); };
      Merge(next, *type, Ids(cut(batch), cut(batch + 1)));
    }
    for (NodeSets done; !next.empty();) {
      Merge(done, next);
      next = Without(Derive(next), done);
    }
  }
}

// Returns the owners whose edges may now name the wrong Commit, because their family gained or lost one.
NodeSets NotePipeline::Derive(const NodeSets& owners) {
  const NodeType& commit = *pipeline_.node;
  Derivation derived(pass_, pipeline_, &owners);
  EvidenceReader reader(pass_, pipeline_, options_, *directory_, derived, drift_);
  NodeSets witnesses;
  RunTogether({[&] { reader.Read(&owners); },
               [&] {
                 stored_->LoadTwins();
                 witnesses = stored_->NamedBy(owners);
               }});
  const Ids families = Union(Union(IdsOf(witnesses, commit), IdsOf(owners, commit)), derived.commits().Families());
  const std::vector<StoredRows::Tie> ties = stored_->TiesTo(families);
  Merge(witnesses, pass_.ontology.Node("WorkItem"), derived.histories().RelatedItems());
  Merge(witnesses, OwnersTiedTo(families, ties));
  Merge(witnesses, commit, families);
  witnesses = Without(witnesses, owners);
  derived.HearWitnesses(families);
  if (!witnesses.empty()) reader.Read(&witnesses);
  derived.Finish();

  const Sql commits = stored_->CommitsOf(families);
  const Ids reshaped =
      Reshaped(stored_->Commits(Sql::All({commits, UnderRoots(pass_.enabled)})), derived.commits().FamiliesAndIds());
  Write(derived, &owners, commits);
  NodeSets stale = OwnersTiedTo(reshaped, ties);
  Merge(stale, commit, Intersection(reshaped, derived.NotedFamilies()));
  return stale;
}

void NotePipeline::Write(Derivation& derived, const NodeSets* owners, const Sql& commits) {
  before_writing_();
  std::atomic<std::uint64_t> written = 0;
  const auto write = [&](const VersionedTable& table, const Sql& scope, const std::vector<BlockSource>& rows) {
    written += Reconcile(pass_.graph, table, Sql::All({scope, UnderRoots(pass_.enabled)}), rows);
  };
  RunTogether({
      [&] { write(EdgeTable(), stored_->EdgesOf(owners), derived.edges().Blocks(1)); },
      [&] { write(pipeline_.node->table, commits, {derived.commits().Blocks()}); },
      [&] {
        write(UnresolvedTable(), stored_->UnresolvedOf(owners), {UnresolvedBlocks(derived.unresolved(), pass_.places)});
        write(EndedRelationTable(), stored_->EndedOf(owners), {derived.EndedRelationBlocks()});
      },
  });
  rows_written_ += written;
}

std::set<std::string> NoteSources(const Pipeline& pipeline) {
  std::set<std::string> tables = SourcesOf(pipeline);
  tables.insert({kNotes, kNoteMetadata, kRoutes, kRedirects});
  return tables;
}

std::string NoteDefinition(const NoteOptions& options) {
  if (!options.enabled) return "";
  std::string text = fmt::format("\nmode {}", static_cast<int>(options.mode));
  for (const Template& known : Templates()) {
    if (options.actions_off.contains(std::string(known.action))) continue;
    text += fmt::format("\n{} {} {} {} {}", known.action, known.pattern, static_cast<int>(known.meaning),
                        known.link_type, static_cast<int>(known.style));
  }
  return text;
}

}  // namespace weft
