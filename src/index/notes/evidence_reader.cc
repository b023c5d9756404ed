#include "index/notes/evidence_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "ontology/commit_id.h"

namespace weft {
namespace {

constexpr std::string_view kLegacyEpic = "Epic";

// GitLab's noteable types, and the node type of each.
const std::map<std::string, std::string, std::less<>>& Noteables() {
  static const std::map<std::string, std::string, std::less<>> types = {
      {"Commit", "Commit"}, {"Epic", "WorkItem"},    {"Issue", "WorkItem"}, {"MergeRequest", "MergeRequest"},
      {"Task", "WorkItem"}, {"WorkItem", "WorkItem"}};
  return types;
}

const NodeType* NodeTypeOf(const Pass& pass, std::string_view noteable_type) {
  const auto found = Noteables().find(noteable_type);
  return found == Noteables().end() ? nullptr : &pass.ontology.Node(found->second);
}

Sql NotePlace(const Pass& pass) { return pass.ontology.Node("Note").place; }

// False if none of the owners can have a note.
Sql NotesOf(const Pass& pass, const NodeSets& owners) {
  std::vector<Sql> owned;
  for (const auto& [type, ids] : owners) {
    std::vector<Sql> names;
    for (const auto& [name, node] : Noteables()) {
      if (node == type->name) names.emplace_back("'" + name + "'");
    }
    if (names.empty()) continue;
    // Testing for NULL first spares the engine a hash of every other note.
    owned.push_back({"{}noteable_type IN ({}) AND {} IN {}",
                     {type->is_commit() ? "commit_id IS NOT NULL AND " : "", Sql::Join(names, ", "),
                      type->is_commit() ? FamilyOfNote(pass) : "noteable_id", Sql::Set(ids)}});
  }
  return Sql::Any(owned);
}

}  // namespace

Sql FamilyOfNote(const Pass& pass) { return FamilySql(CommitIdSql(NotePlace(pass), "ifNull(commit_id, '')")); }

NodeSets OwnersOfNotes(const Pass& pass, const Sql& notes) {
  NodeSets owners;
  const Sql select("SELECT DISTINCT noteable_type, if(noteable_type = 'Commit', {}, noteable_id) FROM {}",
                   {FamilyOfNote(pass), notes});
  pass.lake.store().ForEachRow(select, [&](const Row& row) {
    if (const NodeType* type = NodeTypeOf(pass, row.View(0))) owners[type].push_back(row.Int(1));
  });
  return Sorted(std::move(owners));
}

Sql NotesIn(const Pass& pass, const Ids& places) { return {"{} IN {}", {NotePlace(pass), Sql::Set(places)}}; }

EvidenceReader::EvidenceReader(const Pass& pass, const Pipeline& pipeline, const NoteOptions& options,
                               Directory& directory, Derivation& out, NoteDrift& drift)
    : pass_(pass),
      pipeline_(pipeline),
      options_(options),
      out_(out),
      drift_(drift),
      nodes_(pass),
      interpreter_(pass, options, directory, nodes_, out, drift) {}

void EvidenceReader::Read(const NodeSets* owners) {
  owners_ = owners;
  ActionIndex actions;
  const RowFilter notes = Prepare(actions);
  const auto read_notes = [&] {
    if (options_.enabled && pass_.lake.Size(kNotes) > 0 && notes.condition.text() != "false") ReadNotes(notes, actions);
  };
  const auto read_rules = [&] {
    for (const EdgeRule* rule : pipeline_.rules) ReadRule(*rule);
  };
  RunTogether({read_notes, read_rules});
  Flush();

  const NodeType& request = pass_.ontology.Node("MergeRequest");
  const NodeType& commit = *pipeline_.node;
  for (const Histories::AutoMerge& head : out_.histories().TakeAutoMerges()) {
    out_.AddSupport(*out_.FindType("MERGED_AT_COMMIT", request, commit), {request, head.merge_request},
                    {commit, head.merge_request.place, head.sha}, {head.when.note, head.when.at});
  }
  if (out_.hearing_witnesses()) return;
  ReadUnresolvedClosings();
  for (const auto& [action, count] : actions.unknown()) drift_.unknown_actions[action] += count;
}

// Loads what must be at hand before the first note is read, and says which notes to read.
RowFilter EvidenceReader::Prepare(ActionIndex& actions) {
  const bool with_actions = options_.enabled && options_.mode != NoteMode::kBody;
  if (owners_ != nullptr) {
    for (const auto& [type, ids] : *owners_) {
      for (const Id id : type->is_commit() ? Ids() : ids) nodes_.Want(*type, id);
    }
    Ids notes;
    const auto find_notes = [&] {
      if (!options_.enabled) return;
      notes = pass_.lake.store().SelectIds(
          {"SELECT id FROM {} WHERE {} AND system", {pass_.lake.Versions(kNotes), NotesOf(pass_, *owners_)}});
      if (with_actions && !notes.empty()) actions.Load(pass_.lake, &notes);
      std::erase_if(notes, [&](Id note) { return !interpreter_.concerns()[actions.Of(note)]; });
    };
    RunTogether({find_notes, [&] { nodes_.Fetch(); }});
    return RowFilter::OnId(Sql::SoughtIn("id", notes));
  }
  std::vector<std::function<void()>> loads;
  if (with_actions) loads.emplace_back([&] { actions.Load(pass_.lake, nullptr); });
  if (options_.enabled) loads.emplace_back([&] { pass_.lake.Survey(kNotes); });
  for (const NodeType& type : pass_.ontology.nodes()) {
    const auto has_end = [&](const EdgeType* edge) { return edge->from == &type || edge->to == &type; };
    if (!type.is_commit() && std::ranges::any_of(pipeline_.edges, has_end))
      loads.emplace_back([&] { nodes_.LoadAll(type); });
  }
  RunTogether(loads);
  return {};
}

void EvidenceReader::ReadNotes(const RowFilter& notes, const ActionIndex& actions) {
  const Sql select(
      "SELECT id, toLowCardinality(noteable_type), noteable_id, {}, author_id, created_at, commit_id, note "
      "FROM {} WHERE system AND {}",
      {NotePlace(pass_), pass_.lake.Live(kNotes, notes),
       owners_ != nullptr ? NotesOf(pass_, *owners_) : actions.Sieve(interpreter_.concerns())});
  std::vector<const NodeType*> types;
  std::vector<Action> of_row;
  // One thread sends all notes as fast as this one takes them. More would only push each other out of the cache.
  const Pace pace{.block_rows = 8192, .threads = owners_ == nullptr ? 1U : 0U};
  pass_.lake.store().ForEachBlock(select.At(pace), [&](const Block& block) {
    const std::lock_guard lock(mutex_);
    // In a loop of their own, the cache misses overlap.
    of_row.resize(block.rows);
    for (std::size_t row = 0; row < block.rows; ++row) of_row[row] = actions.Of(block[0].Int(row));
    types.clear();
    for (std::size_t word = 0; word < block[1].word_count(); ++word)
      types.push_back(NodeTypeOf(pass_, block[1].Word(word)));
    for (std::size_t row = 0; row < block.rows; ++row) {
      const Action action = of_row[row];
      if (!interpreter_.concerns()[action] || block[1].IsNull(row) || types[block[1].Code(row)] == nullptr) continue;
      Keep(waiting_notes_.emplace_back(block[0].Int(row), action, types[block[1].Code(row)],
                                       block[1].Text(row) == kLegacyEpic, block[2].Int(row), block[3].Int(row),
                                       block[4].Int(row), block[5].Int(row), block[6].Text(row), block[7].Text(row)));
    }
    if (owners_ == nullptr) Flush();
  });
}

void EvidenceReader::ReadRule(const EdgeRule& rule) {
  const bool to_commit = rule.type->other().is_commit();
  if (pass_.lake.Size(rule.source()) == 0 || (out_.hearing_witnesses() && !to_commit)) return;
  RowFilter owned;
  if (owners_ != nullptr) {
    const Ids& ids = IdsOf(*owners_, rule.type->owner());
    if (ids.empty()) return;
    owned = Sql::In(rule.owner_id, ids);
    if (rule.type->is_relation()) owned = Sql::Any({owned.condition, Sql::In(rule.other_id, ids)});
    owned.on_key = rule.link_table.empty();
  }
  const Sql select(
      "SELECT {0}, {1}, {2}, toUnixTimestamp64Micro(CAST({3} AS Nullable(DateTime64(6)))){4} {5} "
      "AND ({0}) IS NOT NULL AND ({1}) IS NOT NULL",
      {rule.owner_id, rule.other_id, rule.link_type, rule.at,
       rule.describes_commit ? ", title, author_name, author_email, authored_at" : "",
       FromRuleRows(pass_.lake, rule, owned)});
  pass_.lake.store().ForEachRow(select, [&](const Row& row) {
    const std::lock_guard lock(mutex_);
    RuleRow read{.rule = &rule, .owner = row.Int(0), .evidence = {0, row.Int(3), out_.edges().Code(row.View(2))}};
    if (to_commit) {
      read.sha = row.View(1);
    } else {
      read.other = row.Int(1);
    }
    if (rule.describes_commit) read.details = {row.Text(4), row.Text(5), row.Text(6), row.Int(7)};
    if (!to_commit || !read.sha.empty()) Take(std::move(read));
  });
}

// A source that works out the closing rows itself leaves here the references that gave none.
void EvidenceReader::ReadUnresolvedClosings() {
  if (pass_.lake.Size(kUnresolvedClosings) == 0) return;
  const NodeType& request = pass_.ontology.Node("MergeRequest");
  const Sql owned = owners_ == nullptr ? "true" : Sql("merge_request_id IN {}", {Sql::Set(IdsOf(*owners_, request))});
  const Sql select("SELECT merge_request_id, created_at, reference, reason, wanted_path FROM {}",
                   {pass_.lake.Live(kUnresolvedClosings, owned)});
  pass_.lake.store().ForEachRow(select, [&](const Row& row) {
    const Node* node = nodes_.Find(request, row.Int(0));
    if (node == nullptr) return;
    out_.AddUnresolved({request, *node}, {0, row.Int(1), out_.edges().Code("declared")},
                       {.kind = "CLOSES", .reference = row.View(2), .reason = row.View(3), .wanted_path = row.View(4)});
  });
}

// With every node at hand, a few notes wait while their block lasts. Else many wait for one query.
void EvidenceReader::Keep(SystemNote& note) {
  constexpr std::ptrdiff_t kNotesPerPrefetch = 64;
  if (owners_ != nullptr) {
    note.body = waiting_texts_.emplace_back(note.body);
    if (!note.commit_sha.empty()) note.commit_sha = waiting_texts_.emplace_back(note.commit_sha);
  }
  if (std::ssize(waiting_notes_) >= (owners_ == nullptr ? kNotesPerPrefetch : options_.lookup_batch_size)) Flush();
}

void EvidenceReader::Take(RuleRow row) {
  if (owners_ == nullptr) return Apply(row);
  nodes_.Want(row.rule->type->owner(), row.owner);
  if (row.sha.empty()) nodes_.Want(row.rule->type->other(), row.other);
  waiting_rows_.push_back(std::move(row));
  if (std::ssize(waiting_rows_) >= options_.lookup_batch_size) Flush();
}

void EvidenceReader::Flush() {
  // That fetches what the rows want, too.
  interpreter_.Interpret(waiting_notes_);
  for (const RuleRow& row : waiting_rows_) Apply(row);
  waiting_notes_.clear();
  waiting_texts_.clear();
  waiting_rows_.clear();
}

void EvidenceReader::Apply(const RuleRow& row) {
  const EdgeType& type = *row.rule->type;
  const Node* node = nodes_.Find(type.owner(), row.owner);
  if (node == nullptr) return;
  const End owner(type.owner(), *node);
  Evidence evidence = row.evidence;
  if (row.rule->describes_commit) evidence.details = &row.details;

  if (!row.sha.empty()) {
    if (type.kind == "MERGED_AT_COMMIT") out_.histories().AddMergeCommit(*node);
    const bool in_project = pass_.places[node->place].is_project();
    if (in_project && IsSha(row.sha))
      return out_.AddSupport(type, owner, {type.other(), node->place, row.sha}, evidence);
    return out_.AddUnresolved(owner, evidence,
                              {.kind = type.kind,
                               .reference = row.sha,
                               .reason = in_project ? reason::kMissingItem : reason::kMissingProject});
  }
  if (const Node* other = nodes_.Find(type.other(), row.other)) {
    if (!type.is_relation()) return out_.AddSupport(type, owner, {type.other(), *other}, evidence);
    return out_.histories().AddLink(*node, *other, out_.edges().NameOf(evidence.link) == "blocks", evidence.at);
  }
  if (!out_.IsDerived(type.owner(), row.owner)) return;
  out_.AddUnresolved(owner, evidence,
                     {.kind = type.kind,
                      .reference = fmt::format("{} {}", type.other().name, row.other),
                      .reason = type.other().global() ? reason::kMissingUser : reason::kMissingItem,
                      .wanted_type = &type.other(),
                      .wanted_id = row.other});
}

}  // namespace weft
