#include "index/notes/note_pipeline.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <iterator>

#include "base/parallel.h"
#include "index/notes/affected_owners.h"
#include "index/notes/evidence_reader.h"
#include "ontology/definition.h"
#include "ontology/graph_tables.h"
#include "store/lease.h"
#include "store/paused_merges.h"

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

IdPairs Lost(IdPairs before, IdPairs after) {
  std::ranges::sort(before);
  std::ranges::sort(after);
  std::erase_if(before, [&](const auto& pair) { return std::ranges::binary_search(after, pair); });
  return before;
}

// The families whose Commits are not the same ones on both sides.
Ids Reshaped(const IdPairs& before, const IdPairs& after) {
  std::vector<Id> families;
  for (const IdPairs& differing : {Lost(before, after), Lost(after, before)}) {
    for (const auto& [family, id] : differing) families.push_back(family);
  }
  return ToIds(std::move(families));
}

}  // namespace

// What the lake says of some owners.
struct NotePipeline::Reading {
  Reading(NotePipeline& in, NodeSets of)
      : owners(std::move(of)),
        derived(in.pass_, in.pipeline_, &owners, in.MostBytes(false)),
        reader(in.pass_, in.pipeline_, in.options_, *in.directory_, derived, in.drift_) {}

  NodeSets owners;
  Derivation derived;
  EvidenceReader reader;
};

NotePipeline::NotePipeline(const Pass& pass, const Pipeline& pipeline, GraphWriter& writer, const NoteOptions& options,
                           const Paging& paging, NoteDrift& drift)
    : pass_(pass),
      pipeline_(pipeline),
      writer_(writer),
      options_(options),
      paging_(paging),
      drift_(drift),
      directory_(std::make_unique<Directory>(pass.lake, pass.places)),
      stored_(std::make_unique<StoredRows>(pass, pipeline)) {}

// An embedded engine has an allocator of its own, which could not use what this one keeps.
NotePipeline::~NotePipeline() {
  if (!pass_.graph.store.shared()) malloc_trim(0);
}

std::set<OwnerLink> NotePipeline::Links() const {
  std::set<OwnerLink> links = LinksOf(pipeline_);
  links.insert({kNotes, FamilyOfNote(pass_).text(), pipeline_.node, "noteable_type = 'Commit' AND system"});
  if (options_.enabled && options_.mode != NoteMode::kBody)
    links.insert({kNoteMetadata, "note_id", &pass_.ontology.Node("Note")});
  // In Siphon's layout any other note has its owner in the sort key, and AffectedOwners finds it there.
  if (pass_.lake.KeepsFormerValues(kNotes, "noteable_id") && pass_.lake.KeepsFormerValues(kNotes, "noteable_type"))
    return links;
  links.insert({kNotes, "ifNull(noteable_id, 0)", &pass_.ontology.Node("MergeRequest"),
                "noteable_type = 'MergeRequest' AND system"});
  links.insert({kNotes, "ifNull(noteable_id, 0)", &pass_.ontology.Node("WorkItem"),
                "noteable_type != 'MergeRequest' AND system"});
  return links;
}

// Commits and relations depend on the rows of several owners, so workers take turns from reading the graph to writing
// it.
std::unique_ptr<Lease> NotePipeline::TakeSharedRows() {
  auto lease = pass_.beside_others
                   ? std::make_unique<Lease>(pass_.graph, "+" + pipeline_.name, std::chrono::minutes(10))
                   : nullptr;
  stored_->LoadTwins();
  return lease;
}

// A whole load streams its notes and rows. It holds a byte a note, its items, and the notes whose order decides.
bool NotePipeline::FitsInOne(const LakeReader& lake, const Paging& paging) const {
  constexpr std::uint64_t kBatchesStreamed = 10;
  const auto fits = [&](std::uint64_t rows) { return rows <= static_cast<std::uint64_t>(paging.batch_size); };
  return fits((lake.Size("work_items") + lake.Size("merge_requests") + lake.Size("siphon_users")) * 3 / 4) &&
         std::ranges::all_of(NoteSources(pipeline_),
                             [&](const std::string& table) { return fits(lake.Size(table) / kBatchesStreamed); });
}

// Enough for a batch. What will not fit anyway goes to a file sooner, to leave room for the items.
std::size_t NotePipeline::MostBytes(bool beyond_batch) const {
  return std::min<std::size_t>(paging_.batch_size, UINT32_MAX) * (beyond_batch ? 3 : 12);
}

void NotePipeline::Rebuild(const Range& range) {
  following_ = false;
  if (range.everything && FitsInOne(pass_.lake, paging_)) {
    const auto turn = pass_.beside_others ? TakeSharedRows() : nullptr;
    const bool beyond_batch = pass_.lake.Size(kNotes) > std::uint64_t(paging_.batch_size);
    const auto room = beyond_batch ? std::make_unique<PausedMerges>(pass_.graph.store) : nullptr;
    Derivation derived(pass_, pipeline_, nullptr, MostBytes(beyond_batch));
    EvidenceReader(pass_, pipeline_, options_, *directory_, derived, drift_).Read(nullptr);
    Finish(derived);
    return Write(derived, nullptr, nullptr, nullptr);
  }
  stored_->LoadTwins();
  const NodeSets owners = OwnersAt(range);
  if (!pass_.beside_others) return DeriveInBatches(owners);
  // What changes between reading and this worker's turn is after the load's watermark, and is followed later.
  for (const NodeSets& batch : InBatches(owners)) {
    read_ahead_ = std::make_unique<Reading>(*this, batch);
    read_ahead_->reader.Read(&read_ahead_->owners);
    const auto turn = TakeSharedRows();
    DeriveInBatches(batch);
  }
}

void NotePipeline::Update(Changes& changes, NodeSets owners, const Ids& roots) {
  following_ = true;
  const auto turn = TakeSharedRows();
  // The link from metadata leads to a note, which owns no row here.
  const NodeType& note = pass_.ontology.Node("Note");
  const Ids described = IdsOf(owners, note);
  owners.erase(&note);
  Merge(owners, AffectedOwners(pass_, pipeline_, options_, *directory_, *stored_, changes, described));
  if (roots != pass_.enabled && !owners.empty()) {
    // Frozen owners stay: their stored edges lead to Commits that may have lost their last support.
    const Ids others = Difference(pass_.enabled, roots);
    const NodeSets here =
        OwnersAt({.places = pass_.places.KeysUnder(roots), .paths = {"NOT {}", {UnderRoots(others)}}});
    owners = Without(owners, Without(owners, here));
  }
  DeriveInBatches(std::move(owners));
}

// The owners that the lake has in its places, or the graph under its paths.
NodeSets NotePipeline::OwnersAt(const Range& range) const {
  NodeSets owners = OwnersIn(pass_, pipeline_, range.places, range.filing);
  Merge(owners, stored_->OwnersUnder(range.paths));
  return owners;
}

std::vector<NodeSets> NotePipeline::InBatches(const NodeSets& owners) const {
  // Few enough that a range is seldom cut: each batch would read all of its granules. Other owners have next to none.
  constexpr std::uint64_t kNotesPerItem = 5;
  std::uint64_t rows = 0;
  for (const auto& [type, ids] : owners) rows += ids.size() * (IsNumbered(*type) ? kNotesPerItem : 1);
  std::vector<NodeSets> batches(DivideUp(rows, paging_.batch_size));
  for (Id batch = 0; batch < std::ssize(batches); ++batch) {
    for (const auto& [type, ids] : owners) {
      const auto cut = [&, &all = ids](Id i) { return all.begin() + std::ssize(all) * i / std::ssize(batches); };
      Merge(batches[batch], *type, Ids(cut(batch), cut(batch + 1)));
    }
  }
  return batches;
}

void NotePipeline::DeriveInBatches(NodeSets owners) {
  const bool writing = !writer_.only_compares();
  if (writing) Merge(owners, marks_.Interrupted());
  if (owners.empty()) return;
  for (NodeSets& next : InBatches(owners)) {
    for (NodeSets done; !next.empty();) {
      next = stored_->WithFamilies(std::move(next));
      Merge(done, next);
      const Stale stale = Derive(next);
      if (!writing) break;
      // A relation in a frozen namespace is lost anew each time, so its ends get one turn.
      next = Without(stale.by_commit, next);
      Merge(next, Without(stale.by_relation, done));
    }
  }
  if (writing) marks_.End();
}

// Reads the witnesses in `involved`, and adds those with an edge to a family in doubt. The stored Commits cover every
// spelling of an unchanged owner, so a family is not in doubt while what was read gives exactly those, or it has none.
std::vector<StoredRows::Tie> NotePipeline::HearWitnesses(Reading& reading, const StoredRows::Found& commits,
                                                         NodeSets& involved) {
  const Ids families = IdsOf(involved, *pipeline_.node);
  reading.derived.HearWitnesses(families);
  std::vector<StoredRows::Tie> ties = stored_->UnresolvedTo(families);
  NodeSets heard = reading.owners;
  for (Ids followed;; heard = involved) {
    const Ids in_doubt = following_ ? stored_->Contested(commits, reading.derived.commits().Draft()) : families;
    std::ranges::copy(stored_->EdgesTo(Difference(in_doubt, followed)), std::back_inserter(ties));
    followed = Union(followed, in_doubt);
    Merge(involved, OwnersTiedTo(families, ties));
    const NodeSets witnesses = Without(involved, heard);
    if (witnesses.empty()) return ties;
    for (const NodeSets& batch : InBatches(witnesses)) reading.reader.Read(&batch);
  }
}

NotePipeline::Stale NotePipeline::Derive(const NodeSets& owners) {
  const NodeType& commit = *pipeline_.node;
  const NodeType& item = pass_.ontology.Node("WorkItem");
  std::unique_ptr<Reading> reading = std::move(read_ahead_);
  const bool is_read = reading && reading->owners == owners;
  if (!is_read) reading = std::make_unique<Reading>(*this, owners);
  Derivation& derived = reading->derived;
  StoredRows::Named named;
  const auto read = [&] {
    if (!is_read) reading->reader.Read(&owners);
  };
  RunTogether({read, [&] { named = stored_->NamedBy(owners); }});
  NodeSets involved = owners;
  Merge(involved, commit, Union(named.families, derived.commits().Families()));
  const Ids families = IdsOf(involved, commit);
  StoredRows::Found commits;
  const auto find_commits = [&] {
    commits = stored_->Commits(Sql::All({stored_->CommitsOf(families), UnderRoots(pass_.enabled)}));
  };
  find_commits();
  Merge(involved, item, Union(EndsOf(named.relations), EndsOf(derived.histories().RelatedPairs())));
  const std::vector<StoredRows::Tie> ties = HearWitnesses(*reading, commits, involved);
  Finish(derived);

  const IdPairs wanted = derived.commits().FamiliesAndIds();
  // A crash can have left edges to a twin that only now is known to be one.
  if (stored_->LearnTwins(wanted)) {
    named.edges.reset();
    find_commits();
  }
  const Ids reshaped = Reshaped(commits.families_and_ids, wanted);
  if (!writer_.only_compares()) marks_.Begin(stored_->WithTwins(involved));
  Write(derived, &owners, named.edges.get(), commits.keys.get());
  Stale stale{.by_commit = OwnersTiedTo(reshaped, ties)};
  Merge(stale.by_commit, commit, Intersection(reshaped, derived.NotedFamilies()));
  Merge(stale.by_relation, item, EndsOf(Lost(named.relations, derived.histories().RelatedPairs())));
  return stale;
}

void NotePipeline::Finish(Derivation& derived) {
  const auto record = [&] {
    if (!writer_.only_compares()) marks_.RaiseHighestNote(derived.highest_note());
  };
  RunTogether({[&] { derived.Finish(); }, record});
}

// `edges` and `commits` are those that the derivation decides, where they have been read already.
void NotePipeline::Write(Derivation& derived, const NodeSets* owners, StoredKeys* edges, StoredKeys* commits) {
  const auto write = [&](const VersionedTable& table, const Sql& scope, const std::vector<BlockSource>& rows,
                         StoredKeys* stored = nullptr) {
    if (stored != nullptr) return writer_.Apply(*stored, UnderRoots(pass_.enabled), rows);
    writer_.Apply(table, Sql::All({scope, UnderRoots(pass_.enabled)}), rows);
  };
  RunTogether({
      [&] { write(EdgeTable(), stored_->EdgesOf(owners), derived.edges().Blocks(owners == nullptr ? 2 : 1), edges); },
      [&] { write(pipeline_.node->table, "true", {derived.commits().Blocks()}, commits); },
      [&] {
        write(UnresolvedTable(), stored_->UnresolvedOf(owners), {derived.unresolved().Blocks()});
        write(EndedRelationTable(), stored_->EndedOf(owners), {derived.EndedRelationBlocks()});
      },
  });
}

std::set<std::string> NoteSources(const Pipeline& pipeline) {
  std::set<std::string> tables = SourcesOf(pipeline);
  tables.insert({kNotes, kNoteMetadata, kRoutes, kRedirects, kUnresolvedClosings});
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
