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
      user_(pass.ontology.Node("User")) {
  concerns_[kNoAction] = options.mode != NoteMode::kMetadata;
  for (const Template& known : Templates()) {
    link_of_template_.push_back(out.edges().Code(known.link_type));
    concerns_[FindAction(known.action)] |=
        known.meaning != Meaning::kNothing && !options.actions_off.contains(std::string(known.action));
  }
}

std::optional<End> Interpreter::OwnerOf(const SystemNote& note) const {
  if (note.noteable_type == &commit_) {
    const PlaceIndex project = note.place > 0 ? pass_.places.Find(note.place) : kNoPlace;
    if (project == kNoPlace || !IsSha(note.commit_sha)) return std::nullopt;
    return End(commit_, project, note.commit_sha);
  }
  const Node* node = nodes_.Find(*note.noteable_type, note.noteable_id);
  // A legacy epic numbers its ids apart from work items, so an equal id proves nothing outside the note's own group.
  if (node == nullptr || (note.on_legacy_epic && pass_.places[node->place].key != note.place)) return std::nullopt;
  return End(*note.noteable_type, *node);
}

const NodeType& Interpreter::TypeOf(const Reference& reference) const {
  if (reference.kind == RefKind::kCommit) return commit_;
  return reference.kind == RefKind::kMergeRequest ? merge_request_ : work_item_;
}

Destination Interpreter::DestinationOf(const Reading& reading, const Reference& reference) {
  return DestinationIn(directory_, reading.owner.node.place, reading.parsed, reference, reading.note.at);
}

// Reports the reference unless it means exactly one thing.
std::optional<End> Interpreter::Resolve(const Reading& reading, const Reference& reference, std::string_view kind) {
  const NodeType& type = TypeOf(reference);
  const Destination destination = DestinationOf(reading, reference);
  const Choice choice = Choose(nodes_, type, reference, destination, reading.note.at);
  if (choice.item != nullptr) return End(type, *choice.item);
  if (choice.failure.empty()) return End(commit_, destination.places.front(), reference.id);
  out_.AddUnresolved(reading.owner, reading.evidence,
                     {.kind = kind,
                      .reference = ToString(reference),
                      .reason = std::string(choice.failure),
                      .wanted_type = &type,
                      .wanted_path = directory_.LikelyPath(reading.owner.node.place, reference, destination),
                      .wanted_place = destination.places.size() == 1 ? pass_.places[destination.places.front()].key : 0,
                      .wanted_iid = destination.places.empty() ? 0 : reference.iid});
  return std::nullopt;
}

void Interpreter::Want(const SystemNote& note) {
  const ParsedNote parsed = parser_.Parse(note.action, note.body);
  const std::optional<End> owner = OwnerOf(note);
  if (parsed.matched == nullptr || !owner) return;
  if (!ActorKindOf(parsed.matched->meaning).empty()) nodes_.Want(user_, note.author);
  for (const Reference& reference : parsed.references.first(parsed.linked)) {
    if (reference.kind == RefKind::kCommit) continue;
    for (const PlaceIndex place : DestinationOf({note, parsed, *owner}, reference).places) {
      nodes_.Want(TypeOf(reference), place, reference.iid);
    }
  }
}

void Interpreter::Interpret(const SystemNote& note) {
  const ParsedNote parsed = parser_.Parse(note.action, note.body);
  const bool unfitting =
      parsed.matched == nullptr && note.action != kNoAction && KnownActions()[note.action].fully_templated;
  if (!unfitting && (parsed.matched == nullptr || !concerns_[parsed.action])) return;
  const std::optional<End> owner = OwnerOf(note);
  if (!owner) return ReportOrphan(note, parsed);
  if (!owner->sha.empty()) out_.AddNotedCommit(*owner);
  if (unfitting) return ReportWording(*owner, note, note.action);

  const Meaning meaning = parsed.matched->meaning;
  const Reading reading{
      note, parsed, *owner, {note.id, note.at, link_of_template_[parsed.matched - Templates().data()]}};
  if (const std::string_view kind = ActorKindOf(meaning); !kind.empty()) ReadActor(reading, kind);
  if (meaning == Meaning::kAddsCommits || meaning == Meaning::kCancelsAutoMerge) {
    out_.histories().AddMergeNote(owner->node, "", {note.at, note.id});
  }
  for (const Reference& reference : parsed.references.first(parsed.linked)) ReadReference(reading, reference);
}

void Interpreter::ReadActor(const Reading& reading, std::string_view kind) {
  const EdgeType* type = out_.FindType(kind, user_, *reading.owner.type);
  const Id author = reading.note.author;
  if (type == nullptr || author == 0 || !reading.parsed.author_is_actor) return;
  const Evidence evidence{reading.note.id, reading.note.at};
  if (const Node* user = nodes_.Find(user_, author))
    return out_.AddSupport(*type, reading.owner, {user_, *user}, evidence);
  out_.AddUnresolved(reading.owner, evidence,
                     {.kind = kind,
                      .reference = fmt::format("User {}", author),
                      .reason = std::string(reason::kMissingUser),
                      .wanted_type = &user_,
                      .wanted_id = author});
}

void Interpreter::ReadReference(const Reading& reading, const Reference& reference) {
  const End& owner = reading.owner;
  const Template& matched = *reading.parsed.matched;
  const Meaning meaning = matched.meaning;
  const std::string_view kind = ReferenceKindOf(meaning);
  const bool outgoing = meaning == Meaning::kAddsCommits || meaning == Meaning::kSetsAutoMerge;
  const bool kinship = meaning == Meaning::kJoins || meaning == Meaning::kLeaves;
  const EdgeType* type = outgoing ? out_.FindType(kind, *owner.type, TypeOf(reference))
                                  : out_.FindType(kind, TypeOf(reference), *owner.type);
  if (type == nullptr || (kinship && (type->from != &work_item_ || type->to != &work_item_))) {
    return ReportWording(owner, reading.note, reading.parsed.action);
  }
  const Histories::When when{reading.note.at, reading.note.id};
  // The head is a commit of this request, even where the note spells it with a fork's path.
  if (meaning == Meaning::kSetsAutoMerge) return out_.histories().AddMergeNote(owner.node, reference.id, when);
  const std::optional<End> other = Resolve(reading, reference, kind);
  if (!other) return;
  if (kinship) {
    out_.histories().AddKinshipNote(owner.node, other->node, matched.link_type, meaning == Meaning::kLeaves, when);
  } else if (type->is_relation()) {
    out_.histories().AddRelationNote(owner.node, other->node, meaning, when);
  } else {
    out_.AddSupport(*type, owner, *other, reading.evidence);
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
                        .reason = std::string(reason::kMissingNoteable)});
  }
}

void Interpreter::ReportWording(const End& owner, const SystemNote& note, Action action) {
  const std::string name(KnownActions()[action].name);
  if (!out_.hearing_witnesses()) ++drift_.unknown_wordings[name];
  out_.AddUnresolved(owner, {note.id, note.at}, {.reference = name, .reason = std::string(reason::kUnknownWording)});
}

}  // namespace weft
