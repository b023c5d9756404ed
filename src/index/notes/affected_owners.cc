#include "index/notes/affected_owners.h"

#include <algorithm>

#include "index/notes/evidence_reader.h"
#include "index/notes/write_marks.h"
#include "store/block_writer.h"

namespace weft {
namespace {

// The types that come from lake tables and are an end of the pipeline's edges.
std::set<const NodeType*> EndTypes(const Pipeline& pipeline) {
  std::set<const NodeType*> types;
  for (const EdgeType* edge : pipeline.edges) types.insert({edge->from, edge->to});
  types.erase(pipeline.node);
  return types;
}

class Finder {
 public:
  Finder(const Pass& pass, const Pipeline& pipeline, const NoteOptions& options, Directory& directory,
         const StoredRows& stored, Changes& changes)
      : pass_(pass),
        pipeline_(pipeline),
        options_(options),
        directory_(directory),
        stored_(stored),
        changes_(changes) {}

  NodeSets Find(const Ids& described) {
    if (options_.enabled) FollowNotes(described);
    FollowSideRows();
    FollowNodes();
    FollowPaths();
    Merge(owners_, stored_.Naming(ends_));
    if (!retries_.empty()) Merge(owners_, stored_.Waiting(Sql::Any(retries_)));
    return std::move(owners_);
  }

 private:
  // The notes whose row or action changed, but for those that are new to the graph and have nothing to say. What an
  // older one said before is unknown, since the lake merges versions away.
  Ids NotesThatMatter(const Ids& described) {
    Ids older = Union(described, changes_.ArrivedIds(kNotes));
    if (older.empty()) return older;
    older.erase(std::ranges::upper_bound(older, WriteMarks(pass_).HighestNote()), older.end());
    Ids newer = Difference(Union(described, changes_.ArrivedIds(kNotes, "system AND NOT _siphon_deleted")), older);
    ActionIndex actions;
    if (options_.mode != NoteMode::kBody && !newer.empty()) actions.Load(pass_.lake, &newer);
    ActionSet wanted = ActionsThatMatter(options_);
    wanted[kUnknownAction] = true;  // So that it is reported.
    std::erase_if(newer, [&](Id note) { return !wanted[actions.Of(note)]; });
    return Union(older, newer);
  }

  void FollowNotes(const Ids& described) {
    const auto add_owners = [&](const Sql& rows, const Ids& notes) {
      if (!notes.empty())
        Merge(owners_, OwnersOfNotes(pass_, {"(SELECT * FROM {} WHERE {})", {rows, Sql::In("id", notes)}}));
    };
    const Ids notes = NotesThatMatter(described);
    if (notes.empty()) return;
    if (changes_.Touches(kNotes)) add_owners(changes_.Arrived(kNotes), notes);
    // A note never moves to another item, so only one that came without its own live row needs looking up.
    add_owners(pass_.lake.Versions(kNotes), Union(Intersection(notes, changes_.ArrivedIds(kNotes, "_siphon_deleted")),
                                                  Difference(notes, changes_.ArrivedIds(kNotes))));
  }

  // A node's side row changed.
  void FollowSideRows() {
    Merge(owners_, pass_.ontology.Node("MergeRequest"), changes_.Values(kUnresolvedClosings, "merge_request_id"));
    std::set<const NodeType*> with_rules;
    for (const EdgeRule* rule : pipeline_.rules) with_rules.insert(&rule->type->owner());
    for (const NodeType* type : with_rules) Merge(owners_, *type, changes_.NodesWithSides(*type));
  }

  // A node came, went or changed its number.
  void FollowNodes() {
    NodeIndex nodes(pass_);
    std::set<const NodeType*> named;
    for (const EdgeType* edge : pipeline_.edges) {
      if (!edge->other().is_commit()) named.insert(&edge->other());
    }
    for (const NodeType* type : named) {
      for (const Id id : changes_.Nodes(*type)) nodes.Want(*type, id);
    }
    nodes.Fetch();
    for (const NodeType* type : named) {
      const Ids& changed = changes_.Nodes(*type);
      if (changed.empty()) continue;
      retries_.push_back({"wanted_kind = '{}' AND wanted_id IN {}", {type->name, Sql::Set(changed)}});
      if (type->global()) {
        Ids gone = changed;
        std::erase_if(gone, [&](Id id) { return nodes.Find(*type, id) != nullptr; });
        Merge(ends_, *type, gone);
      } else {
        Merge(ends_, *type, changed);
        if (IsNumbered(*type)) FollowItems(*type, changed, nodes);
      }
    }
  }

  void FollowItems(const NodeType& type, const Ids& changed, const NodeIndex& nodes) {
    Merge(owners_, type, changed);
    BlockWriter numbers({{"place", "Int64"}, {"iid", "Int64"}});
    // An item with the same number, here or in a namesake, may have just become one of two that a reference fits.
    NodeIndex rivals(pass_);
    for (const Id id : changed) {
      const Node* node = nodes.Find(type, id);
      if (node == nullptr) continue;
      const Id key = pass_.places[node->place].key;
      for (const Id place : {key, Id{0}}) {
        numbers[0].Add(place);
        numbers[1].Add(node->iid);
      }
      rivals.Want(type, node->place, node->iid);
      for (const Id namesake : directory_.Namesakes(key)) {
        if (const PlaceIndex place = pass_.places.Find(namesake); place != kNoPlace)
          rivals.Want(type, place, node->iid);
      }
    }
    rivals.Fetch();
    // As owners too, since a reference to oneself leaves no edge to be found by.
    Merge(owners_, type, rivals.Loaded(type));
    Merge(ends_, type, rivals.Loaded(type));
    retries_.push_back({"wanted_kind = '{}' AND ((wanted_place, wanted_iid) IN {} OR reason IN ('{}', '{}'))",
                        {type.name, Sql::Table(numbers), reason::kAmbiguous, reason::kPathReused}});
  }

  // A project or group came, went, moved or was renamed.
  void FollowPaths() {
    const Sql place = "if(source_type = 'Project', source_id, -source_id)";
    Ids places = Union(changes_.places(), Union(changes_.Values(kRoutes, place), changes_.Values(kRedirects, place)));
    if (places.empty()) return;
    std::vector<Id> wider = places;
    for (const Id key : places) {
      for (const Id namesake : directory_.Namesakes(key)) wider.push_back(namesake);
    }
    places = ToIds(wider);
    // A path of one segment is read through the parent's.
    for (const Place& child : pass_.places.all()) {
      if (Contains(places, child.parent)) wider.push_back(child.key);
    }
    places = ToIds(std::move(wider));

    NodeSets there = OwnersIn(pass_, pipeline_, places, {});
    std::vector<Id> families;
    for (const auto& [family, id] : stored_.Commits({"project_id IN {}", {Sql::Set(places)}}).families_and_ids)
      families.push_back(family);
    Merge(there, *pipeline_.node, ToIds(std::move(families)));
    Merge(owners_, there);
    Merge(ends_, there);
    // A path that led to one place leads elsewhere only if that is among these.
    retries_.push_back(
        {"reason != '{}' OR wanted_place = 0 OR wanted_place IN {}", {reason::kMissingItem, Sql::Set(places)}});
  }

  const Pass& pass_;
  const Pipeline& pipeline_;
  const NoteOptions& options_;
  Directory& directory_;
  const StoredRows& stored_;
  Changes& changes_;
  NodeSets owners_;
  NodeSets ends_;             // Whoever has an edge to one of these is affected.
  std::vector<Sql> retries_;  // So is whoever has an unresolved reference that meets one of these.
};

}  // namespace

NodeSets AffectedOwners(const Pass& pass, const Pipeline& pipeline, const NoteOptions& options, Directory& directory,
                        const StoredRows& stored, Changes& changes, const Ids& described) {
  return Finder(pass, pipeline, options, directory, stored, changes).Find(described);
}

NodeSets OwnersIn(const Pass& pass, const Pipeline& pipeline, const Ids& places, const Filing& filing) {
  NodeSets owners = OwnersOfNotes(pass, {"(SELECT * FROM {} WHERE {} AND system AND {})",
                                         {pass.lake.Versions(kNotes), filing.In(kNotes), NotesIn(pass, places)}});
  for (const NodeType* type : EndTypes(pipeline)) {
    if (!type->global()) Merge(owners, *type, NodesIn(pass.lake, *type, places));
  }
  return owners;
}

}  // namespace weft
