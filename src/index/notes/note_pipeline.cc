#include "index/notes/note_pipeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "index/notes/affected_owners.h"
#include "index/notes/evidence_reader.h"
#include "ontology/definition.h"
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

NotePipeline::~NotePipeline() = default;

std::set<OwnerLink> NotePipeline::Links() const {
  std::set<OwnerLink> links = LinksOf(pipeline_);
  links.insert({kNotes, FamilyOfNote(pass_).text(), pipeline_.node, "noteable_type = 'Commit' AND system"});
  // In Siphon's layout any other note has its owner in the sort key, and AffectedOwners finds it there.
  if (pass_.lake.KeepsFormerValues(kNotes, "noteable_id") && pass_.lake.KeepsFormerValues(kNotes, "noteable_type"))
    return links;
  links.insert({kNotes, "ifNull(noteable_id, 0)", &pass_.ontology.Node("MergeRequest"),
                "noteable_type = 'MergeRequest' AND system"});
  links.insert({kNotes, "ifNull(noteable_id, 0)", &pass_.ontology.Node("WorkItem"),
                "noteable_type != 'MergeRequest' AND system"});
  return links;
}

void NotePipeline::Rebuild(const Range& range) {
  const auto fits = [&](const std::string& table) {
    return pass_.lake.Size(table) <= static_cast<std::uint64_t>(paging_.batch_size);
  };
  if (!range.everything || !std::ranges::all_of(NoteSources(pipeline_), fits)) {
    stored_->LoadTwins();
    return DeriveInBatches(OwnersAt(range.places, range.paths));
  }
  Derivation derived(pass_, pipeline_, nullptr);
  EvidenceReader(pass_, pipeline_, options_, *directory_, derived, drift_).Read(nullptr);
  derived.Finish();
  Write(derived, nullptr, "true");
}

void NotePipeline::Update(Changes& changes, NodeSets owners, const Ids& roots) {
  stored_->LoadTwins();
  Merge(owners, AffectedOwners(pass_, pipeline_, *directory_, *stored_, changes));
  if (roots != pass_.enabled && !owners.empty()) {
    // Frozen owners stay: their stored edges lead to Commits that may have lost their last support.
    const Ids others = Difference(pass_.enabled, roots);
    const NodeSets here = OwnersAt(pass_.places.KeysUnder(roots), {"NOT {}", {UnderRoots(others)}});
    owners = Without(owners, Without(owners, here));
  }
  DeriveInBatches(std::move(owners));
}

// The owners that the lake has in `places`, or the graph under `paths`.
NodeSets NotePipeline::OwnersAt(const Ids& places, const Sql& paths) const {
  NodeSets owners = OwnersIn(pass_, pipeline_, places);
  Merge(owners, stored_->OwnersUnder(paths));
  return owners;
}

void NotePipeline::DeriveInBatches(NodeSets owners) {
  const bool writing = !writer_.only_compares();
  if (writing) Merge(owners, stored_->Interrupted());
  if (owners.empty()) return;
  // An item has about this many notes, and a Commit next to none.
  constexpr std::uint64_t kNotesPerItem = 10;
  const std::size_t commits = IdsOf(owners, *pipeline_.node).size();
  const std::size_t batches = DivideUp((CountNodes(owners) - commits) * kNotesPerItem + commits, paging_.batch_size);
  for (std::size_t batch = 0; batch < batches; ++batch) {
    NodeSets next;
    for (const auto& [type, ids] : owners) {
      const auto cut = [&, &all = ids](std::size_t i) { return all.begin() + std::ssize(all) * Id(i) / Id(batches); };
      Merge(next, *type, Ids(cut(batch), cut(batch + 1)));
    }
    for (NodeSets done; !next.empty();) {
      next = stored_->WithFamilies(std::move(next));
      Merge(done, next);
      const NodeSets stale = Derive(next);
      next = writing ? Without(stale, done) : NodeSets();
    }
  }
  if (writing) stored_->EndWrites();
}

// Returns the witnesses to derive next: those whose edges may now name the wrong Commit, because their family gained or
// lost one; and those that lost a relation, since its row was the only sign that they have such a note.
NodeSets NotePipeline::Derive(const NodeSets& owners) {
  const NodeType& commit = *pipeline_.node;
  const NodeType& item = pass_.ontology.Node("WorkItem");
  Derivation derived(pass_, pipeline_, &owners);
  EvidenceReader reader(pass_, pipeline_, options_, *directory_, derived, drift_);
  StoredRows::Named named;
  RunTogether({[&] { reader.Read(&owners); }, [&] { named = stored_->NamedBy(owners); }});
  NodeSets involved = owners;
  Merge(involved, commit, Union(named.families, derived.commits().Families()));
  const Ids families = IdsOf(involved, commit);
  const std::vector<StoredRows::Tie> ties = stored_->TiesTo(families);
  Merge(involved, item, Union(EndsOf(named.relations), EndsOf(derived.histories().RelatedPairs())));
  Merge(involved, OwnersTiedTo(families, ties));
  derived.HearWitnesses(families);
  if (const NodeSets witnesses = Without(involved, owners); !witnesses.empty()) reader.Read(&witnesses);
  derived.Finish();

  const IdPairs wanted = derived.commits().FamiliesAndIds();
  stored_->LearnTwins(wanted);
  const Sql commits = stored_->CommitsOf(families);
  const Ids reshaped = Reshaped(stored_->Commits(Sql::All({commits, UnderRoots(pass_.enabled)})), wanted);
  if (!writer_.only_compares()) stored_->BeginWrites(involved);
  Write(derived, &owners, commits);
  NodeSets stale = OwnersTiedTo(reshaped, ties);
  Merge(stale, commit, Intersection(reshaped, derived.NotedFamilies()));
  Merge(stale, item, EndsOf(Lost(named.relations, derived.histories().RelatedPairs())));
  return stale;
}

void NotePipeline::Write(Derivation& derived, const NodeSets* owners, const Sql& commits) {
  const auto write = [&](const VersionedTable& table, const Sql& scope, const std::vector<BlockSource>& rows) {
    writer_.Apply(table, Sql::All({scope, UnderRoots(pass_.enabled)}), rows);
  };
  RunTogether({
      [&] { write(EdgeTable(), stored_->EdgesOf(owners), derived.edges().Blocks(1)); },
      [&] { write(pipeline_.node->table, commits, {derived.commits().Blocks()}); },
      [&] {
        write(UnresolvedTable(), stored_->UnresolvedOf(owners), {UnresolvedBlocks(derived.unresolved(), pass_.places)});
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
