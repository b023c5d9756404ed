#include "query/evidence.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "index/notes/directory.h"
#include "index/notes/meanings.h"
#include "notes/parser.h"
#include "ontology/graph_tables.h"
#include "ontology/rows.h"

namespace weft {
namespace {

constexpr const char* kNoteTable = "siphon_notes";

std::string AfterHome(const NodeCard& node) { return node.reference.substr(node.home.size() + 1); }

Sql IsSameSha(const Sql& column, const NodeCard& commit) {
  return {"(length(ifNull({0}, '')) >= 7 AND (startsWith({1}, lower({0})) OR startsWith(lower({0}), {1})))",
          {column, Sql::Value(AfterHome(commit))}};
}

Sql Names(const std::string& expression, const NodeCard& node) {
  return node.type == "Commit" ? IsSameSha(expression, node) : Sql("({}) = {}", {expression, node.id});
}

class EvidenceFinder {
 public:
  EvidenceFinder(const Database& lake, NodeReader& nodes) : lake_(lake), nodes_(nodes) {}

  std::vector<Proof> Find(const Edge& edge) {
    const bool by_source = edge.type->owned_by_source;
    const NodeCard &owner = by_source ? edge.source : edge.target, &other = by_source ? edge.target : edge.source;
    std::vector<Proof> proofs;
    for (const Pipeline& pipeline : Ontology::Builtin().pipelines()) {
      for (const EdgeRule* rule : pipeline.rules) {
        if (rule->type != edge.type) continue;
        ReadRows(*rule, owner, other, proofs);
        if (edge.type->is_relation()) ReadRows(*rule, other, owner, proofs);
      }
    }
    if (edge.type->pipeline == kSystemNote) ReadNotes(edge.type->kind, owner, other, proofs);
    if (edge.type->is_relation()) ReadNotes(edge.type->kind, other, owner, proofs);
    std::ranges::sort(proofs, {}, [](const Proof& proof) { return std::tie(proof.at, proof.is_note, proof.row); });
    return proofs;
  }

 private:
  // A rule's row can name a Commit in the owner's project only.
  void ReadRows(const EdgeRule& rule, const NodeCard& owner, const NodeCard& other, std::vector<Proof>& proofs) {
    const LakeTable& table = GetLakeTable(rule.source());
    const bool owner_is_joined = NamesSide(rule.owner_id) || owner.type == "Commit";
    RowFilter filter = owner_is_joined ? RowFilter() : RowFilter(Names(rule.owner_id, owner));
    filter.on_key = rule.link_table.empty() && !owner_is_joined;
    // An item's author did not make every link that its row holds.
    const bool has_actor = !rule.link_table.empty() && table.FindColumn("user_id") != nullptr;
    const Sql actor = has_actor ? "user_id" : rule.type->from->name == "User" ? Sql(other.id) : "0";
    const Sql select(
        "SELECT {}, toString({}), toString({}), toString({}), toUnixTimestamp64Micro(CAST({} AS "
        "Nullable(DateTime64(6)))), toInt64({}) {} AND {} AND {}",
        {table.id_column(), rule.owner_id, rule.other_id, rule.link_type, rule.at, actor,
         FromRuleRows(lake_, rule, filter), Names(rule.owner_id, owner), Names(rule.other_id, other)});
    lake_.store().ForEachRow(select, [&](const Row& row) {
      std::string text =
          fmt::format("{} = {}, {} = {}", ColumnIn(rule.owner_id), row.View(1), ColumnIn(rule.other_id), row.View(2));
      if (!row.View(3).empty()) text += fmt::format(" ({})", row.View(3));
      proofs.push_back({table.name, row.Int(0), false, text, {}, {"User", row.Int(5)}, row.Int(4)});
    });
  }

  // A short name for what may be a long expression.
  static std::string ColumnIn(const std::string& expression) {
    constexpr std::size_t kLongestName = 60;
    return expression.size() > kLongestName ? "sha" : ReplaceAll(expression, "__", ".");
  }

  void ReadNotes(std::string_view kind, const NodeCard& on, const NodeCard& other, std::vector<Proof>& proofs) {
    const Sql is_on =
        on.type == "Commit"
            ? Sql("noteable_type = 'Commit' AND project_id = {} AND {}", {on.place, IsSameSha("commit_id", on)})
            : Sql("noteable_id = {} AND {}",
                  {on.id, on.type == "MergeRequest" ? "noteable_type = 'MergeRequest'"
                          : on.type == "WorkItem"
                              ? Sql("(noteable_type IN ('Issue', 'WorkItem', 'Task') OR (noteable_type = 'Epic' AND "
                                    "namespace_id = {}))",
                                    {-on.place})
                              : "false"});
    std::vector<Proof> notes;
    lake_.store().ForEachRow(
        {"SELECT id, note, author_id, toUnixTimestamp64Micro(CAST(created_at AS Nullable(DateTime64(6)))), "
         "internal OR confidential FROM {} WHERE system",
         {lake_.Live(kNoteTable, is_on)}},
        [&](const Row& row) {
          notes.push_back({kNoteTable,
                           row.Int(0),
                           true,
                           row.Text(1),
                           on,
                           {"User", row.Int(2)},
                           row.Int(3),
                           on.confidential || row.Int(4) != 0});
        });
    for (Proof& note : notes) {
      if (Supports(note, kind, other)) proofs.push_back(std::move(note));
    }
  }

  bool Supports(const Proof& note, std::string_view kind, const NodeCard& other) {
    const ParsedNote parsed = parser_.Parse(kNoAction, note.text);
    if (parsed.matched == nullptr) return false;
    if (other.type == "User")
      return ActorKindOf(parsed.matched->meaning) == kind && parsed.author_is_actor && note.author.id == other.id;
    return ReferenceKindOf(parsed.matched->meaning) == kind &&
           std::ranges::any_of(parsed.references.first(parsed.linked), [&](const Reference& reference) {
             return Spells(reference, other) && LeadsTo(note, parsed, reference, other.place);
           });
  }

  static bool Spells(const Reference& reference, const NodeCard& node) {
    const std::string name = AfterHome(node), written = Lower(reference.id);
    if (reference.kind == RefKind::kCommit)
      return node.type == "Commit" && (name.starts_with(written) || written.starts_with(name));
    return node.type == (reference.kind == RefKind::kMergeRequest ? "MergeRequest" : "WorkItem") &&
           name == std::to_string(reference.iid);
  }

  // By the indexer's own rules, so that former paths count.
  bool LeadsTo(const Proof& note, const ParsedNote& parsed, const Reference& reference, Id place) {
    if (!places_) {
      const Database& graph = nodes_.graph();
      places_.emplace(lake_,
                      graph.store.SelectIds({"SELECT namespace_id FROM {}", {LiveRows(graph, NamespaceTable())}}));
    }
    if (!directory_) directory_.emplace(lake_, *places_);
    const PlaceIndex home = places_->Find(note.on.place);
    if (home == kNoPlace) return false;
    const Destination destination = DestinationIn(*directory_, home, parsed, reference, note.at);
    return std::ranges::count(destination.places, places_->Find(place)) > 0;
  }

  LakeReader lake_;
  NodeReader& nodes_;
  NoteParser parser_;
  std::optional<Places> places_;
  std::optional<Directory> directory_;
};

}  // namespace

std::vector<ProvedEdge> ExplainEdges(const Database& lake, NodeReader& nodes, const NodeCard& a, const NodeCard& b) {
  std::vector<ProvedEdge> proved;
  EvidenceFinder finder(lake, nodes);
  for (Edge& edge : ReadEdges(nodes.graph(), EdgesAround(nodes, {a}, EdgeTypesOf({}), &b))) {
    const bool from_a = edge.source.key() == a.key();
    edge.source = from_a ? a : b;
    edge.target = from_a ? b : a;
    proved.push_back({edge, finder.Find(edge)});
  }
  std::vector<NodeCard*> authors;
  for (ProvedEdge& one : proved) {
    for (Proof& proof : one.proofs) {
      if (proof.author.id != 0) authors.push_back(&proof.author);
    }
  }
  nodes.Describe(authors);
  return proved;
}

}  // namespace weft
