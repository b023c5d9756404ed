// One interface to ClickHouse, embedded or over HTTP.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/block_reader.h"
#include "store/sql.h"

namespace weft {

// Yields Native blocks, then "".
using BlockSource = std::function<std::string()>;
using TextSink = std::function<void(std::string_view)>;

// A statement that a user typed. It sees only live rows.
struct UserQuery {
  std::string text;
  std::string database;
  std::string format;
};

// Any number of threads may use a Store at once, and a callback may use the store that calls it.
// Every failure throws Error, also one that comes after rows were delivered.
class Store {
 public:
  virtual ~Store() = default;

  // Returns the number of rows written.
  std::uint64_t Execute(const Sql& statement);
  void ForEachBlock(const Sql& select, const std::function<void(const Block&)>& visit);
  void ForEachRow(const Sql& select, const std::function<void(const Row&)>& visit);
  // The first column of every row.
  Ids SelectIds(const Sql& select);
  // The first column of the last row; 0 if there is none.
  std::int64_t SelectInt(const Sql& select);
  Micros Now() { return SelectInt("SELECT now64(6)"); }

  // `table` is SQL. Returns the number of rows written. A failure may leave earlier blocks written.
  std::uint64_t Insert(const std::string& table, const Columns& columns, const BlockSource& blocks);

  // The answer as Native bytes. Dropping the source cancels the query.
  virtual std::unique_ptr<ByteSource> Select(const Sql& select) = 0;
  virtual void Render(const UserQuery& query, const TextSink& sink) = 0;
  // Whether other processes can use this store at the same time.
  [[nodiscard]] virtual bool shared() const = 0;
  // The same for two stores that reach one ClickHouse by the same route.
  [[nodiscard]] virtual const Store* engine() const { return this; }

 protected:
  friend class ForwardingStore;

  virtual std::uint64_t Run(const Sql& statement) = 0;
  virtual std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) = 0;
};

// Passes everything on to another store. A subclass overrides what it wants to see.
class ForwardingStore : public Store {
 public:
  explicit ForwardingStore(Store& inner) : inner_(inner) {}

  std::unique_ptr<ByteSource> Select(const Sql& select) override { return inner_.Select(select); }
  void Render(const UserQuery& query, const TextSink& sink) override { inner_.Render(query, sink); }
  [[nodiscard]] bool shared() const override { return inner_.shared(); }
  [[nodiscard]] const Store* engine() const override { return inner_.engine(); }

 protected:
  std::uint64_t Run(const Sql& statement) override { return inner_.Run(statement); }
  std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) override {
    return inner_.Write(insert, std::move(first), rest);
  }

 private:
  Store& inner_;
};

// A database in a store.
struct Database {
  Store& store;
  std::string name;

  [[nodiscard]] std::string Table(std::string_view table) const { return Qualified(name, table); }
  // These do nothing where it is done already.
  void Create() const { store.Execute("CREATE DATABASE IF NOT EXISTS " + Quoted(name)); }
  void Drop(std::string_view table) const { store.Execute("DROP TABLE IF EXISTS " + Table(table) + " SYNC"); }
  // Empty if the database is missing.
  [[nodiscard]] std::vector<std::string> TableNames() const;
};

// The settings that weft's SQL relies on, whatever the server's own defaults: those that change what a query answers,
// and the rest.
using EngineSettings = std::vector<std::pair<std::string, std::string>>;
const EngineSettings& ReadingSettings();
const EngineSettings& WritingAndSpeedSettings();

// Throws the Error for an exception that ClickHouse reported.
[[noreturn]] void ThrowEngineError(std::string_view message);

}  // namespace weft
