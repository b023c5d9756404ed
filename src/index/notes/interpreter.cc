#include "index/notes/interpreter.h"

#include <fmt/core.h>

#include "index/notes/choice.h"
#include "index/notes/meanings.h"

namespace weft {

Interpreter::Interpreter(const Pass& pass, const NoteOptions& options, Directory& directory, NodeIndex& nodes,
                         Derivation& out, NoteDrift& drift)
    : pass_(pass),
      directory_(directory),
      nodes_(nodes),
      out_(out),
      drift_(drift),
      commit_(pass.ontology.Node("Commit")),
      merge_request_(pass.ontology.Node("MergeRequest")),
      work_item_(pass.ontology.Node("WorkItem")),
      user_(pass.ontology.Node("User")),
      concerns_(ActionsThatMatter(options)) {
  for (const Template& known : Templates()) link_of_template_.push_back(out.edges().Code(known.link_type));
}

// Returns false if it does not exist.
bool Interpreter::FindOwner(const SystemNote& note, End& owner) const {
  owner.type = note.noteable_type;
  if (note.noteable_type == &commit_) {
    owner.node.place = note.place > 0 ? pass_.places.Find(note.place) : kNoPlace;
    owner.sha = note.commit_sha;
    return owner.node.place != kNoPlace && IsSha(note.commit_sha);
  }
  const Node* node = nodes_.Find(*note.noteable_type, note.noteable_id);
  // A legacy epic numbers its ids apart from work items, so an equal id proves nothing outside the note's own group.
  if (node == nullptr || (note.on_legacy_epic && pass_.places[node->place].key != note.place)) return false;
  owner.node = *node;
  return true;
}

const NodeType& Interpreter::TypeOf(const Reference& reference) const {
  if (reference.kind == RefKind::kCommit) return commit_;
  return reference.kind == RefKind::kMergeRequest ? merge_request_ : work_item_;
}

const EdgeType* Interpreter::EdgeTypeOf(Meaning meaning, const NodeType& owner, const NodeType& named) {
  const auto index = [&](const NodeType& type) { return (&type == &commit_ ? 1 : 0) + (&type == &work_item_ ? 2 : 0); };
  const EdgeType*& type = edge_types_[static_cast<std::uint8_t>(meaning)][index(owner)][index(named)];
  if (type != nullptr) return type;
  const std::string_view kind = ReferenceKindOf(meaning);
  const bool outgoing = meaning == Meaning::kAddsCommits || meaning == Meaning::kSetsAutoMerge;
  return type = outgoing ? out_.FindType(kind, owner, named) : out_.FindType(kind, named, owner);
}

Evidence Interpreter::EvidenceOf(const Reading& reading) const {
  return {reading.note.id, reading.note.at, link_of_template_[reading.matched - Templates().data()]};
}

void Interpreter::ReportUnresolved(const Reading& reading, const Located& located, std::string_view failure) {
  const auto& [destination, reference] = located;
  out_.AddUnresolved(reading.owner, EvidenceOf(reading),
                     {.kind = ReferenceKindOf(reading.matched->meaning),
                      .reference = ToString(reference),
                      .reason = failure,
                      .wanted_type = &TypeOf(reference),
                      .wanted_path = directory_.LikelyPath(reading.owner.node.place, reference, destination),
                      .wanted_place = destination.places.size() == 1 ? pass_.places[destination.places.front()].key : 0,
                      .wanted_iid = destination.places.empty() ? 0 : reference.iid});
}

Interpreter::Located::Located(Directory& directory, const Reading& reading, const ParsedNote& parsed,
                              const Reference& named)
    : destination(DestinationIn(directory, reading.owner.node.place, parsed, named, reading.note.at)),
      reference(named) {}

void Interpreter::Prepare(const SystemNote& note) {
  const ParsedNote parsed = parser_.Parse(note.action, note.body);
  const bool unfitting =
      parsed.matched == nullptr && note.action != kNoAction && KnownActions()[note.action].fully_templated;
  if (!unfitting && (parsed.matched == nullptr || !concerns_[parsed.action])) return;
  out_.CountNote(note.id);
  Reading& reading = readings_.emplace_back(note, parsed.matched, parsed.action, parsed.author_is_actor, parsed.linked);
  const End& owner = reading.owner;
  const bool exists = FindOwner(note, reading.owner);
  if (exists && !owner.sha.empty()) out_.AddNotedCommit(owner);
  if (!exists || unfitting) {
    exists ? ReportWording(owner, note, note.action) : ReportOrphan(note, parsed);
    return readings_.pop_back();
  }

  if (!ActorKindOf(parsed.matched->meaning).empty()) nodes_.Want(user_, note.author);
  for (const Reference& reference : parsed.references.first(parsed.linked)) {
    const Located& located = references_.emplace_back(directory_, reading, parsed, reference);
    if (reference.kind == RefKind::kCommit) continue;
    for (const PlaceIndex place : located.destination.places) nodes_.Want(TypeOf(reference), place, reference.iid);
  }
}

void Interpreter::Interpret(std::span<const SystemNote> notes) {
  readings_.clear();
  references_.clear();
  for (const SystemNote& note : notes) Prepare(note);
  nodes_.Fetch();
  auto next = references_.begin();
  for (const Reading& reading : readings_) {
    const Meaning meaning = reading.matched->meaning;
    if (const std::string_view kind = ActorKindOf(meaning); !kind.empty()) ReadActor(reading, kind);
    if (meaning == Meaning::kAddsCommits || meaning == Meaning::kCancelsAutoMerge)
      out_.histories().AddMergeNote(reading.owner.node, "", {reading.note.at, reading.note.id});
    for (std::size_t i = 0; i < reading.references; ++i) ReadReference(reading, *next++);
  }
}

void Interpreter::ReadActor(const Reading& reading, std::string_view kind) {
  const EdgeType* type = out_.FindType(kind, user_, *reading.owner.type);
  const Id author = reading.note.author;
  if (type == nullptr || author == 0 || !reading.author_is_actor) return;
  const Evidence evidence{reading.note.id, reading.note.at};
  if (const Node* user = nodes_.Find(user_, author))
    return out_.AddSupport(*type, reading.owner, {user_, *user}, evidence);
  out_.AddUnresolved(reading.owner, evidence,
                     {.kind = kind,
                      .reference = fmt::format("User {}", author),
                      .reason = reason::kMissingUser,
                      .wanted_type = &user_,
                      .wanted_id = author});
}

void Interpreter::ReadReference(const Reading& reading, const Located& located) {
  const Reference& reference = located.reference;
  const End& owner = reading.owner;
  const Template& matched = *reading.matched;
  const Meaning meaning = matched.meaning;
  const NodeType& named = TypeOf(reference);

  const bool kinship = meaning == Meaning::kJoins || meaning == Meaning::kLeaves;
  const EdgeType* type = EdgeTypeOf(meaning, *owner.type, named);
  if (type == nullptr || (kinship && (type->from != &work_item_ || type->to != &work_item_))) {
    return ReportWording(owner, reading.note, reading.action);
  }
  const Histories::When when{reading.note.at, reading.note.id};
  // The head is a commit of this request, even where the note spells it with a fork's path.
  if (meaning == Meaning::kSetsAutoMerge) return out_.histories().AddMergeNote(owner.node, reference.id, when);
  const Choice choice = Choose(nodes_, named, reference, located.destination, reading.note.at);
  if (choice.item == nullptr && !choice.failure.empty()) return ReportUnresolved(reading, located, choice.failure);
  const End other = choice.item != nullptr ? End(named, *choice.item)
                                           : End(commit_, located.destination.places.front(), reference.id);
  if (kinship) {
    out_.histories().AddKinshipNote(owner.node, other.node, matched.link_type, meaning == Meaning::kLeaves, when);
  } else if (type->is_relation()) {
    out_.histories().AddRelationNote(owner.node, other.node, meaning, when);
  } else {
    out_.AddSupport(*type, owner, other, EvidenceOf(reading));
  }
}

void Interpreter::ReportOrphan(const SystemNote& note, const ParsedNote& parsed) {
  const PlaceIndex place = pass_.places.Find(note.place);
  if (place == kNoPlace || note.noteable_type == &commit_ || parsed.matched == nullptr) return;
  const End absent(*note.noteable_type, {.id = note.noteable_id, .place = place});
  for (const Reference& reference : parsed.references.first(parsed.linked)) {
    out_.AddUnresolved(absent, {note.id, note.at},
                       {.kind = ReferenceKindOf(parsed.matched->meaning),
                        .reference = ToString(reference),
                        .reason = reason::kMissingNoteable});
  }
}

void Interpreter::ReportWording(const End& owner, const SystemNote& note, Action action) {
  const std::string name(KnownActions()[action].name);
  if (!out_.hearing_witnesses()) ++drift_.unknown_wordings[name];
  out_.AddUnresolved(owner, {note.id, note.at}, {.reference = name, .reason = reason::kUnknownWording});
}

}  // namespace weft
