#include "index/graph_writer.h"

#include "base/text.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

constexpr std::size_t kExamples = 3;

}  // namespace

void GraphWriter::Apply(const VersionedTable& table, const Sql& scope, Store& source, const Sql& select) {
  rows_written_ += Reconcile(graph_, table, scope, source, select, ReviewOf(table));
}

void GraphWriter::Apply(const VersionedTable& table, const Sql& scope, const std::vector<BlockSource>& sources) {
  rows_written_ += Reconcile(graph_, table, scope, sources, ReviewOf(table));
}

Review GraphWriter::ReviewOf(const VersionedTable& table) {
  if (!only_compare_) return nullptr;
  return [this, &table](const Sql& differing) {
    const bool edges = &table == &EdgeTable();
    std::vector<std::string> parts;
    for (const std::string& column : table.sort_key) parts.push_back(Sql("'{0}=' || toString({0})", {column}).text());
    const Sql example =
        edges ? "format('{} {} > {} {} in {}', source_kind, source_id, target_kind, target_id, traversal_path)"
              : Join(parts, " || ' ' || ");
    const Sql select(
        "SELECT toString({}), multiIf(_stored = 0, 'missing', _wanted = 0, 'extra', 'altered'), count(), "
        "groupArray({})(toString({})) FROM {} GROUP BY 1, 2",
        {edges ? "relationship_kind" : "'" + table.name + "'", kExamples, example, differing});
    graph_.store.ForEachRow(select, [&](const Row& row) {
      const std::lock_guard lock(mutex_);
      Merge(discrepancies_,
            {{{row.Text(0), row.Text(1)}, {static_cast<std::uint64_t>(row.Int(2)), row.block[3].Texts(row.index)}}});
    });
  };
}

void Merge(Discrepancies& into, const Discrepancies& more) {
  for (const auto& [what, found] : more) {
    Discrepancy& known = into[what];
    known.count += found.count;
    for (const std::string& example : found.examples) {
      if (known.examples.size() < kExamples) known.examples.push_back(example);
    }
  }
}

}  // namespace weft
