#include "index/notes/affected_owners.h"

#include "index/notes/evidence_reader.h"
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
  Finder(const Pass& pass, const Pipeline& pipeline, Directory& directory, const StoredRows& stored, Changes& changes)
      : pass_(pass), pipeline_(pipeline), directory_(directory), stored_(stored), changes_(changes) {}

  NodeSets Find() {
    FollowEvidence();
    FollowNodes();
    FollowPaths();
    Merge(owners_, stored_.Naming(ends_));
    if (!retries_.empty()) Merge(owners_, stored_.Waiting(Sql::Any(retries_)));
    return std::move(owners_);
  }

 private:
  // A note, its action or a node's side row changed.
  void FollowEvidence() {
    // Comments count too, since a system note's tombstone need not say that it was one.
    if (changes_.Touches(kNotes)) Merge(owners_, OwnersOfNotes(pass_, changes_.Arrived(kNotes)));
    // A note never moves to another item, so only one that came without its own live row needs looking up.
    const Ids notes = Union(changes_.ArrivedIds(kNotes, "_siphon_deleted"),
                            Difference(changes_.Values(kNoteMetadata, "note_id"), changes_.ArrivedIds(kNotes)));
    if (!notes.empty())
      Merge(owners_,
            OwnersOfNotes(pass_, {"(SELECT * FROM {} WHERE {})", {pass_.lake.Versions(kNotes), Sql::In("id", notes)}}));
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

    NodeSets there = OwnersIn(pass_, pipeline_, places);
    std::vector<Id> families;
    for (const auto& [family, id] : stored_.Commits({"project_id IN {}", {Sql::Set(places)}}).families_and_ids)
      families.push_back(family);
    Merge(there, *pipeline_.node, ToIds(std::move(families)));
    Merge(owners_, there);
    Merge(ends_, there);
    retries_ = {"true"};
  }

  const Pass& pass_;
  const Pipeline& pipeline_;
  Directory& directory_;
  const StoredRows& stored_;
  Changes& changes_;
  NodeSets owners_;
  NodeSets ends_;             // Whoever has an edge to one of these is affected.
  std::vector<Sql> retries_;  // So is whoever has an unresolved reference that meets one of these.
};

}  // namespace

NodeSets AffectedOwners(const Pass& pass, const Pipeline& pipeline, Directory& directory, const StoredRows& stored,
                        Changes& changes) {
  return Finder(pass, pipeline, directory, stored, changes).Find();
}

NodeSets OwnersIn(const Pass& pass, const Pipeline& pipeline, const Ids& places) {
  NodeSets owners = OwnersOfNotes(
      pass, {"(SELECT * FROM {} WHERE system AND {})", {pass.lake.Versions(kNotes), NotesIn(pass, places)}});
  for (const NodeType* type : EndTypes(pipeline)) {
    if (!type->global()) Merge(owners, *type, NodesIn(pass.lake, *type, places));
  }
  return owners;
}

}  // namespace weft
