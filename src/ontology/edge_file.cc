#include "ontology/edge_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace weft {
namespace {

std::pair<std::string, DataNode> ReadEnd(const DataNode& end) {
  if (end.Entries().size() != 1) end.Reject("an end is written {Type: column}");
  return end.Entries().front();
}

Sharing ReadSharing(const DataNode& same) {
  if (!same.present()) return Sharing::kNothing;
  if (same.Text() != "place" && same.Text() != "top_level") same.Reject("same is place or top_level");
  return same.Text() == "place" ? Sharing::kPlace : Sharing::kTopLevel;
}

// A pass must be able to find the owners that any changed row bears on, even once the lake has lost its old values.
void RequireTraceable(const DataNode& written, const EdgeRule& rule) {
  if (NamesSide(rule.owner_id) || (rule.link_table.empty() && rule.owner_id != "id")) {
    written.Reject("the owner's end must be a column of the rule's source, or with no source `id`");
  }
  if (rule.same != Sharing::kNothing && rule.type->other().global()) written.Reject("a global end has no place");
  if (rule.type->pipeline == kSystemNote && rule.reads_other_end()) {
    written.Reject("the rules of SystemNote take neither joins nor same");
  }
  for (const Side& join : rule.joins) {
    if (join.by_id() || (rule.other_id == join.name + "__id" && join.source == rule.type->other().source)) continue;
    written["joins"][join.name].Reject("a join must match on id alone, or give the other end as its id");
  }
}

}  // namespace

void EdgeReader::Read(const DataNode& root) {
  root.AllowOnly({"edge", "doc", "pipeline", "owner", "headings", "notes", "rules"});
  const DataNode headings = root["headings"];
  headings.AllowOnly({"out", "in", "order"});
  for (const DataNode& from : root["notes"]["from"].Items()) {
    for (const DataNode& to : root["notes"]["to"].Items()) TypeOf(root, root, from.Text(), to.Text());
  }
  for (const DataNode& rule : root["rules"].Items()) ReadRule(root, rule);
  const EdgeKind kind{ReadName(root["edge"]), root["doc"].Text(), headings["out"].TextOr("To"),
                      headings["in"].TextOr("From"),
                      headings["order"].present() ? headings["order"].Integer() : INT64_MAX};
  if (!kinds.emplace(kind.name, kind).second) root.Reject("this kind is declared twice");
}

const EdgeType& EdgeReader::TypeOf(const DataNode& root, const DataNode& rule, const std::string& from,
                                   const std::string& to) {
  const DataNode owner = rule["owner"].present() ? rule["owner"] : root["owner"];
  if (owner.Text() != "from" && owner.Text() != "to") owner.Reject("owner is from or to");
  EdgeType type{root["edge"].Text(), ontology.FindNode(from), ontology.FindNode(to), owner.Text() == "from"};
  if (type.from == nullptr || type.to == nullptr) rule.Reject("no node type is named " + (type.from ? to : from));
  if (type.owner().global()) rule.Reject("an edge's owner needs a place, and " + type.owner().name + " has none");
  type.pipeline = root["pipeline"].TextOr(rule["source"].present() ? type.kind : type.owner().pipeline);
  if (type.other().source.empty() && type.pipeline != type.other().pipeline) {
    rule.Reject(fmt::format("only the pipeline {} can link to a {}", type.other().pipeline, type.other().name));
  }
  const auto same = std::ranges::find_if(edges, [&](const EdgeType& known) {
    return known.kind == type.kind && known.from == type.from && known.to == type.to;
  });
  if (same == edges.end()) return edges.emplace_back(type);
  if (same->pipeline != type.pipeline) rule.Reject("the pipeline " + same->pipeline + " already writes these edges");
  if (same->owned_by_source != type.owned_by_source) rule.Reject("an earlier rule gives these edges another owner");
  return *same;
}

void EdgeReader::ReadRule(const DataNode& root, const DataNode& rule) {
  rule.AllowOnly({"source", "joins", "from", "to", "owner", "where", "at", "link_type", "same", "describes_commit"});
  const auto [from, from_id] = ReadEnd(rule["from"]);
  const auto [to, to_id] = ReadEnd(rule["to"]);
  const EdgeType& type = TypeOf(root, rule, from, to);
  if (type.owner().source.empty()) rule.Reject("a rule's owner must come from a lake table");
  const bool linked = rule["source"].present();
  if (!linked && rule["joins"].present()) rule.Reject("only a rule with a source can have joins");
  Vocabulary vocabulary =
      linked ? Vocabulary{&ReadSource(rule["source"])} : node_files.at(type.owner().name).vocabulary;
  for (const auto& [name, join] : rule["joins"].Entries()) vocabulary.sides.push_back(vocabulary.ReadSide(name, join));
  const bool timed = rule["at"].present() || vocabulary.table->FindColumn("created_at") != nullptr;
  const std::string link_type = rule["link_type"].present() ? ReadName(rule["link_type"]) : "";
  rules.push_back({
      .type = &type,
      .link_table = rule["source"].TextOr(""),
      .owner_id = vocabulary.Read(type.owned_by_source ? from_id : to_id),
      .other_id = vocabulary.Read(type.owned_by_source ? to_id : from_id),
      .where = vocabulary.Read(rule["where"], "true"),
      .at = timed ? TimeValue(vocabulary.Read(rule["at"], "created_at")) : "NULL",
      .link_type =
          vocabulary.table->enums.contains(link_type) ? vocabulary.EnumName(rule, link_type) : "'" + link_type + "'",
      .joins = linked ? vocabulary.sides : std::vector<Side>(),
      .same = ReadSharing(rule["same"]),
      .describes_commit = rule["describes_commit"].TextOr("") == "true",
  });
  RequireTraceable(rule, rules.back());
}

}  // namespace weft
