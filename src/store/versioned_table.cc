#include "store/versioned_table.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "base/parallel.h"
#include "base/text.h"

namespace weft {
namespace {

std::string Definition(const ColumnSpec& column) {
  return Structure({column}) + (column.fallback.empty() ? "" : " DEFAULT " + column.fallback);
}

std::string Definition(const Database& database, const VersionedTable& table) {
  std::vector<std::string> parts;
  for (const ColumnSpec& column : table.columns) {
    const auto codec = table.codecs.find(column.name);
    parts.push_back(Definition(column) + (codec == table.codecs.end() ? "" : " CODEC(" + codec->second + ")"));
  }
  parts.push_back(table.version + " DateTime64(6, 'UTC') DEFAULT now64(6, 'UTC')");
  parts.push_back(table.deleted + " Bool DEFAULT false");
  if (!table.extra.empty()) parts.push_back(table.extra);
  return Sql("CREATE TABLE IF NOT EXISTS {} ({}) ENGINE = ReplacingMergeTree({}, {}) ORDER BY ({}) "
             "SETTINGS allow_experimental_replacing_merge_with_cleanup = 1",
             {database.Table(table.name), Join(parts), table.version, table.deleted, Join(table.sort_key)})
      .text();
}

// A tombstone counts: a row that comes back must outrank it.
bool HoldsAny(const Database& database, const VersionedTable& table, const Sql& scope) {
  return scope.text() != "false" &&
         database.store.SelectInt({"SELECT 1 FROM {} PREWHERE {} LIMIT 1", {database.Table(table.name), scope}}) != 0;
}

// Both sides of a comparison must hash the same types.
Sql Typed(const VersionedTable& table, const Sql& select) {
  std::vector<Sql> casts;
  for (const ColumnSpec& column : table.columns) {
    casts.push_back({"CAST(_row.{0} AS {1}) AS {0}", {Quoted(column.name), column.type}});
  }
  return {"SELECT {} FROM ({}) AS _row", {Sql::Join(casts, ", "), select}};
}

Columns ValuesOf(const VersionedTable& table) {
  Columns values;
  for (const ColumnSpec& column : table.columns) {
    if (std::ranges::find(table.sort_key, column.name) == table.sort_key.end()) values.push_back(column);
  }
  return values;
}

Sql HashOfValues(const VersionedTable& table) {
  const Columns values = ValuesOf(table);
  return values.empty() ? "1" : Sql("bitOr(cityHash64(tuple({})), 1)", {ColumnNames(values)});
}

// At equal versions the engine keeps the later insert. A hash of 0 stands for "not live" on either side.
Sql SelectStored(const Database& database, const VersionedTable& table, const Sql& scope) {
  return {
      "SELECT {0}, toUInt64(argMax(if({1}, 0, {2}), ({3}, _block_number))) AS _stored, max({3}) AS _newest "
      "FROM {4} PREWHERE {5} GROUP BY {0}",
      {Join(table.sort_key), table.deleted, HashOfValues(table), table.version, database.Table(table.name), scope}};
}

Columns StoredColumns(const VersionedTable& table) {
  Columns columns;
  for (const std::string& name : table.sort_key)
    columns.push_back(*std::ranges::find(table.columns, name, &ColumnSpec::name));
  columns.push_back({"_stored", "UInt64"});
  columns.push_back({"_newest", "DateTime64(6, 'UTC')"});
  return columns;
}

// The wanted rows stream past a hash table of the stored keys, which holds no other column.
std::uint64_t WriteDifference(const Database& database, const VersionedTable& table, const Sql& stored,
                              const Sql& typed, const Review& review) {
  const Sql differing(
      "(SELECT * FROM (SELECT *, materialize({}) AS _wanted FROM ({})) AS _new FULL JOIN ({}) AS _old USING ({}) "
      "WHERE _wanted != _stored SETTINGS query_plan_join_swap_table = 'false')",
      {HashOfValues(table), typed, stored, Join(table.sort_key)});
  if (review) {
    review(differing);
    return 0;
  }
  return database.store.Execute(
      {"INSERT INTO {0} ({1}, {2}, {3}) SELECT {1}, greatest(now64(6), addMicroseconds(_newest, 1)), _wanted = 0 FROM "
       "{4}",
       {database.Table(table.name), ColumnNames(table.columns), table.version, table.deleted, differing}});
}

// Rows fall into 65,536 buckets by key. Gives conditions for the buckets whose checksums differ, each for so few rows
// that their hash table stays small.
std::vector<Sql> DifferingBuckets(const Database& database, const VersionedTable& table, const Sql& scope,
                                  const Sql& typed) {
  constexpr std::int64_t kMostJoined = 1'500'000;
  const Sql key("cityHash64(tuple({}))", {Join(table.sort_key)});
  const auto hashes = [&](const Sql& rows, int sign) {
    return Sql("SELECT toUInt16({0}) AS _bucket, toInt64(cityHash64({0}, {1})) * {2} AS _hash FROM ({3})",
               {key, HashOfValues(table), sign, rows});
  };
  std::vector<std::vector<Id>> slices;
  std::int64_t room = 0;
  database.store.ForEachRow({"SELECT _bucket, count() FROM ({} UNION ALL {}) GROUP BY _bucket HAVING sum(_hash) != 0",
                             {hashes(typed, 1), hashes({"SELECT * FROM {}", {LiveRows(database, table, scope)}}, -1)}},
                            [&](const Row& row) {
                              if (room <= 0) slices.emplace_back();
                              // Most rows are counted on both sides.
                              room = (room <= 0 ? 2 * kMostJoined : room) - row.Int(1);
                              slices.back().push_back(row.Int(0));
                            });
  std::vector<Sql> conditions;
  for (std::vector<Id>& slice : slices)
    conditions.push_back({"toInt64(toUInt16({})) IN {}", {key, Sql::Set(ToIds(std::move(slice)))}});
  return conditions;
}

std::uint64_t Compare(const Database& database, const VersionedTable& table, const Sql& scope, const Sql& typed,
                      const Comparison& comparison) {
  if (!comparison.many_rows)
    return WriteDifference(database, table, SelectStored(database, table, scope), typed, comparison.review);
  std::uint64_t written = 0;
  for (const Sql& buckets : DifferingBuckets(database, table, scope, typed)) {
    written += WriteDifference(database, table, SelectStored(database, table, Sql::All({scope, buckets})),
                               {"SELECT * FROM ({}) WHERE {}", {typed, buckets}}, comparison.review);
  }
  return written;
}

std::uint64_t InsertAll(const Database& database, const VersionedTable& table,
                        const std::vector<BlockSource>& sources) {
  std::atomic<std::uint64_t> written = 0;
  std::vector<std::function<void()>> inserts;
  for (const BlockSource& blocks : sources)
    inserts.emplace_back([&] { written += database.store.Insert(database.Table(table.name), table.columns, blocks); });
  RunTogether(inserts);
  return written;
}

Sql Stage(Staging& staging, const std::vector<BlockSource>& sources) {
  for (const BlockSource& blocks : sources) staging.AddAll(blocks);
  return {"SELECT * FROM {}", {staging.Rows()}};
}

}  // namespace

std::size_t EnsureTables(const Database& database, const std::vector<const VersionedTable*>& tables) {
  std::map<std::string, std::set<std::string>> present;
  database.store.ForEachRow({"SELECT table, name FROM system.columns WHERE database = {}", {Sql::Value(database.name)}},
                            [&](const Row& row) { present[row.Text(0)].insert(row.Text(1)); });
  if (present.empty()) database.Create();
  std::vector<std::function<void()>> changes;
  for (const VersionedTable* table : tables) {
    std::vector<std::string> additions;
    const std::set<std::string>& columns = present[table->name];
    for (const ColumnSpec& column : table->columns) {
      if (!columns.contains(column.name)) additions.push_back("ADD COLUMN IF NOT EXISTS " + Definition(column));
    }
    if (additions.empty()) continue;
    const Sql change = columns.empty() ? Sql(Definition(database, *table))
                                       : Sql("ALTER TABLE {} {}", {database.Table(table->name), Join(additions)});
    changes.emplace_back([&database, change] { database.store.Execute(change); });
  }
  RunTogether(changes);
  return changes.size();
}

std::uint64_t Reconcile(const Database& database, const VersionedTable& table, const Sql& scope, Store& source,
                        const Sql& select, const Comparison& comparison) {
  if (select.empty()) return Reconcile(database, table, scope, {}, comparison);
  const Sql typed = Typed(table, select);
  if (source.engine() != database.store.engine()) {
    // A sort emits blocks of a fixed number of rows however wide, and a row can have a megabyte.
    const std::unique_ptr<ByteSource> answer = source.Select(typed.At({.block_rows = 1024}));
    BlockReader reader(*answer);
    const BlockSource piped = [&] {
      const Block* block = reader.Next();
      return block == nullptr ? std::string() : std::string(block->bytes);
    };
    return Reconcile(database, table, scope, {piped}, comparison);
  }
  if (comparison.review || HoldsAny(database, table, scope)) return Compare(database, table, scope, typed, comparison);
  return database.store.Execute(
      {"INSERT INTO {} ({}) {}", {database.Table(table.name), ColumnNames(table.columns), typed}});
}

std::uint64_t Reconcile(const Database& database, const VersionedTable& table, const Sql& scope,
                        const std::vector<BlockSource>& sources, const Comparison& comparison) {
  if ((!comparison.review || sources.empty()) && !HoldsAny(database, table, scope))
    return InsertAll(database, table, sources);
  Staging staging(database, table.columns);
  return Compare(database, table, scope, Stage(staging, sources), comparison);
}

StoredKeys::StoredKeys(const Database& database, const VersionedTable& table, const Sql& scope,
                       const std::function<void(const Row&)>& visit)
    : database_(database), table_(table), keys_(database, StoredColumns(table)) {
  database.store.ForEachBlock(SelectStored(database, table, scope), [&](const Block& block) {
    if (block.rows == 0) return;
    empty_ = false;
    keys_.Add(block.bytes);
    for (std::size_t row = 0; row < block.rows; ++row) {
      if (block[table.sort_key.size()].Int(row) != 0) visit({block, row});
    }
  });
}

std::uint64_t StoredKeys::Reconcile(const Sql& scope, const std::vector<BlockSource>& sources, const Review& review) {
  if (empty_ && !review) return InsertAll(database_, table_, sources);
  Staging staging(database_, table_.columns);
  return WriteDifference(database_, table_, {"SELECT * FROM {} WHERE {}", {keys_.Rows(), scope}},
                         Stage(staging, sources), review);
}

Sql LiveRows(const Database& database, const VersionedTable& table, const Sql& scope) {
  // PREWHERE sees old versions too, which is safe only because all versions of a row share its sort key.
  return {"(SELECT * FROM {} FINAL PREWHERE {})", {database.Table(table.name), scope}};
}

}  // namespace weft
