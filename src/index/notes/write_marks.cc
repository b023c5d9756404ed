#include "index/notes/write_marks.h"

#include "ontology/graph_tables.h"
#include "store/block_writer.h"

namespace weft {

void WriteMarks::Begin(const NodeSets& owners) {
  BlockWriter rows(PendingOwnerTable().columns);
  std::vector<std::string> names;
  for (const auto& [type, ids] : owners) {
    for (const Id id : ids) {
      rows[0].AddCode(names.size());
      rows[1].Add(id);
    }
    names.push_back(type->name);
  }
  rows[0].SetWords(names);
  pass_.graph.store.Insert(pass_.graph.Table(PendingOwnerTable().name), rows.columns(), [&] { return rows.Take(); });
}

void WriteMarks::End() { pass_.graph.store.Execute("TRUNCATE TABLE " + pass_.graph.Table(PendingOwnerTable().name)); }

NodeSets WriteMarks::Interrupted() const {
  NodeSets owners;
  const Sql select("SELECT owner_kind, owner_id FROM {}", {pass_.graph.Table(PendingOwnerTable().name)});
  pass_.graph.store.ForEachRow(select, [&](const Row& row) {
    if (const NodeType* type = pass_.ontology.FindNode(row.View(0))) owners[type].push_back(row.Int(1));
  });
  return Sorted(std::move(owners));
}

Id WriteMarks::HighestNote() const {
  return pass_.graph.store.SelectInt({"SELECT max(note_id) FROM {}", {pass_.graph.Table(HighestNoteTable().name)}});
}

void WriteMarks::RaiseHighestNote(Id note) {
  if (note == 0) return;
  pass_.graph.store.Execute(
      {"INSERT INTO {0} (pipeline, note_id, _version) SELECT '{1}', {2}, "
       "greatest(now64(6), addMicroseconds(max(_version), 1)) FROM {0} HAVING max(note_id) < {2}",
       {pass_.graph.Table(HighestNoteTable().name), kSystemNote, note}});
}

}  // namespace weft
