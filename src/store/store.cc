#include "store/store.h"

#include <fmt/core.h>

#include <chrono>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace weft {
namespace {

// Traces a statement's duration. Bound values stay out of the line.
class Timed {
 public:
  explicit Timed(std::string_view statement) : statement_(statement) {}
  ~Timed() {
    if (!TraceEnabled()) return;
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start_;
    Trace(fmt::format("{:8.1f} ms  {}", took.count(), statement_));
  }

 private:
  std::string_view statement_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

std::uint64_t Store::Execute(const Sql& statement) {
  const Timed timed(statement.text());
  return Run(statement);
}

void Store::ForEachBlock(const Sql& select, const std::function<void(const Block&)>& visit) {
  const Timed timed(select.text());
  const std::unique_ptr<ByteSource> source = Select(select);
  BlockReader reader(*source);
  while (const Block* block = reader.Next()) visit(*block);
}

void Store::ForEachRow(const Sql& select, const std::function<void(const Row&)>& visit) {
  ForEachBlock(select, [&](const Block& block) {
    for (std::size_t row = 0; row < block.rows; ++row) visit({block, row});
  });
}

Ids Store::SelectIds(const Sql& select) {
  std::vector<Id> ids;
  ForEachRow(select, [&](const Row& row) { ids.push_back(row.Int(0)); });
  return ToIds(std::move(ids));
}

std::int64_t Store::SelectInt(const Sql& select) {
  std::int64_t value = 0;
  ForEachRow(select, [&](const Row& row) { value = row.Int(0); });
  return value;
}

std::uint64_t Store::Insert(const std::string& table, const Columns& columns, const BlockSource& blocks) {
  std::string first = blocks();
  if (first.empty()) return 0;
  const std::string insert = fmt::format("INSERT INTO {} ({})", table, ColumnNames(columns));
  const Timed timed(insert);
  return Write(insert, std::move(first), blocks);
}

std::vector<std::string> Database::TableNames() const {
  std::vector<std::string> names;
  store.ForEachRow({"SELECT name FROM system.tables WHERE database = {}", {Sql::Value(name)}},
                   [&](const Row& row) { names.push_back(row.Text(0)); });
  return names;
}

const EngineSettings& ReadingSettings() {
  static const EngineSettings settings = {
      {"final", "0"},
      {"join_use_nulls", "0"},
      {"transform_null_in", "0"},
      {"prefer_column_name_to_alias", "0"},
      // With "break", an answer past a profile's limit would end early, and its other rows pass for deleted.
      {"read_overflow_mode", "throw"},
      {"result_overflow_mode", "throw"},
      {"timeout_overflow_mode", "throw"},
      {"set_overflow_mode", "throw"},
      {"join_overflow_mode", "throw"},
      {"sort_overflow_mode", "throw"},
      {"distinct_overflow_mode", "throw"},
      {"group_by_overflow_mode", "throw"},
  };
  return settings;
}

const EngineSettings& WritingAndSpeedSettings() {
  static const EngineSettings settings = {
      {"async_insert", "0"},
      {"insert_deduplicate", "0"},
      {"deduplicate_insert", "disable"},
      {"optimize_on_insert", "0"},
      {"input_format_native_allow_types_conversion", "1"},
      {"session_timezone", "UTC"},
      {"preferred_block_size_bytes", "1000000"},
      // Larger blocks cost more in page faults than they save in parts.
      {"min_insert_block_size_bytes", "48000000"},
      {"max_insert_threads", "2"},
      // Splitting a table of groups that fits the processor's cache doubles the cost of filling it.
      {"group_by_two_level_threshold", "1000000"},
      // It moves only conditions on the sort key, on which all versions of a row agree.
      {"optimize_move_to_prewhere_if_final", "1"},
      {"max_query_size", "4194304"},
      // Matching a huge IN set against the primary key takes longer than reading the table.
      {"use_index_for_in_with_subqueries_max_values", "20000"},
      // Each query runs once, so compiling it never pays.
      {"compile_expressions", "0"},
      {"compile_aggregate_expressions", "0"},
      {"compile_sort_description", "0"},
  };
  return settings;
}

void ThrowEngineError(std::string_view message) {
  const std::string cause(Trim(message.substr(0, 1500)));
  const auto says = [&](std::string_view code) { return message.find(code) != std::string_view::npos; };
  std::string fix = "correct what the cause names, then run the command again";
  const bool refused = says("AUTHENTICATION_FAILED") || says("REQUIRED_PASSWORD");
  if (refused) {
    fix = "check the user and password in the address, or in WEFT_CLICKHOUSE__USER and WEFT_CLICKHOUSE__PASSWORD";
  }
  const bool forbidden = says("(READONLY)") || says("(ACCESS_DENIED)");
  if (forbidden) fix = "use a ClickHouse user with that right; one that only reads needs SELECT and readonly = 2";
  const bool full = says("NOT_ENOUGH_SPACE") || says("No space left");
  if (full) fix = "free some space on ClickHouse's disk, then run the command again; it goes on where it stopped";
  throw Error({.what = "ClickHouse reported an error",
               .cause = cause,
               .fix = fix,
               .may_pass = !refused && !forbidden && !full && !says("QUERY_WAS_CANCELLED")});
}

}  // namespace weft
