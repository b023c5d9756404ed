#include "store/embedded_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>

#include "base/error.h"
#include "base/json_lines.h"
#include "base/log.h"
#include "base/pool.h"
#include "store/chdb.h"
#include "store/data_folder.h"
#include "store/lease.h"
#include "store/shared_store.h"

namespace weft {
namespace {

// One long insert stream holds about 1 GB, so each INSERT takes this much and ends.
constexpr std::size_t kBytesPerInsert = std::size_t{24} << 20;
constexpr std::uint64_t kRowsOfALargeLoad = 30'000'000;
constexpr std::string_view kNative = "Native";

using Handle = std::unique_ptr<void, void (*)(void*)>;

Handle Checked(void* result) {
  Handle owned(result, LoadChdb().destroy_query_result);
  if (result == nullptr) ThrowEngineError("the embedded engine gave no answer");
  if (const char* error = LoadChdb().result_error(result)) ThrowEngineError(error);
  return owned;
}

std::string_view BytesOf(const Handle& result) {
  return {LoadChdb().result_buffer(result.get()), LoadChdb().result_length(result.get())};
}

// It shares a laptop, so it goes to disk long before a server would.
EngineSettings MemorySettings() {
  const std::string most = std::to_string(192 << 20);
  return {{"max_bytes_before_external_group_by", most},
          {"max_bytes_before_external_sort", most},
          {"max_bytes_before_external_join", most},
          // Each of its many files there has one.
          {"temporary_files_buffer_size", "131072"}};
}

// The engine takes piped standard input as data for INSERT ... VALUES.
class HiddenInput {
 public:
  HiddenInput() {
    const int null = open("/dev/null", O_RDONLY);
    if (null == STDIN_FILENO) return;
    dup2(null, STDIN_FILENO);
    close(null);
  }
  ~HiddenInput() {
    if (saved_ < 0) return;
    dup2(saved_, STDIN_FILENO);
    close(saved_);
  }

 private:
  int saved_ = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
};

class Connection {
 public:
  explicit Connection(const DataFolder& folder) {
    std::vector<std::string> words = {"weft", "--path=" + folder.engine_path(),
                                      "--config-file=" + folder.engine_config()};
    for (const EngineSettings& settings : {ReadingSettings(), WritingAndSpeedSettings(), MemorySettings()}) {
      for (const auto& [name, value] : settings) words.push_back(("--" + name).append("=").append(value));
    }
    std::vector<char*> argv(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
    static std::mutex connecting;
    const std::lock_guard lock(connecting);
    handle_ = api_.connect(static_cast<int>(argv.size()), argv.data());
    if (handle_ == nullptr) {
      throw Error(
          {.what = "cannot start the embedded ClickHouse in " + folder.engine_path(),
           .cause = "the folder may be damaged, in use or on a full disk; any line above is the engine's reason",
           .fix = "free some space, or give --data a new folder and import again"});
    }
  }
  ~Connection() { api_.close_conn(handle_); }

  [[nodiscard]] void* raw() const { return *handle_; }

  Handle Run(const Sql& sql, std::string_view format = "Null") { return Call(api_.query_with_params_n, sql, format); }
  Handle Stream(const Sql& sql) { return Call(api_.stream_query_with_params_n, sql, kNative); }

  // With no FORMAT or INTO OUTFILE of its own.
  bool IsPlainSelect(const std::string& text) {
    const Sql test(R"(SELECT match(formatQueryOrNull({}), '^\\(*(SELECT|WITH)'))",
                   {Sql::Value(text + "\nINTO OUTFILE 'x'")});
    return BytesOf(Run(test, "TSV")) == "1\n";
  }

  // The engine's own stream gives chunks that are each a whole document, and joined they are not one.
  void Pipe(const std::string& select, std::string_view format, const TextSink& sink) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) ThrowEngineError(std::strerror(errno));
    const auto closing = [](int end) {
      return std::shared_ptr<void>(nullptr, [end](void* /*unused*/) { close(end); });
    };
    const auto reader = closing(ends[0]);
    std::future<void> written = std::async(std::launch::async, [&] {
      const auto writer = closing(ends[1]);
      Run(select + "\nINTO OUTFILE '/proc/self/fd/" + std::to_string(ends[1]) + "' APPEND", format);
    });
    const ChunkSource next = ReadChunks(ends[0], "the engine's answer");
    try {
      for (std::string_view chunk; !(chunk = next()).empty();) sink(chunk);
    } catch (...) {
      // Closing the pipe under the engine would raise SIGPIPE.
      while (!next().empty()) continue;
      throw;
    }
    written.get();
  }

  std::uint64_t Insert(const std::string& insert, std::string_view block,
                       const std::function<std::string_view()>& next) const {
    const Handle stream(api_.stream_insert_n(raw(), insert.c_str(), insert.size(), "Native", kNative.size()),
                        api_.destroy_insert_stream);
    if (const char* error = api_.stream_insert_error(stream.get())) ThrowEngineError(error);
    while (!block.empty() && api_.stream_append(stream.get(), block.data(), block.size()) == 0) block = next();
    const Handle result = Checked(api_.stream_done(stream.get()));
    if (!block.empty()) ThrowEngineError("the embedded engine refused a block");
    return api_.result_rows_written(result.get());
  }

 private:
  Handle Call(Chdb::Query function, const Sql& sql, std::string_view format) {
    BindTables(sql);
    std::vector<const char*> names, values;
    std::vector<std::size_t> name_sizes, value_sizes;
    for (const auto& binding : sql.bindings()) {
      if (!binding->structure.empty()) continue;
      names.push_back(binding->name.c_str());
      name_sizes.push_back(binding->name.size());
      values.push_back(binding->data.c_str());
      value_sizes.push_back(binding->data.size());
    }
    return Checked(function(raw(), sql.text().c_str(), sql.text().size(), format.begin(), format.size(), names.data(),
                            name_sizes.data(), values.data(), value_sizes.data(), names.size()));
  }

  // Bound tables are temporary tables. They stay until a statement comes that does not use them.
  void BindTables(const Sql& sql) {
    const auto plain = [&](const std::string& text) {
      Checked(api_.query_with_params_n(raw(), text.c_str(), text.size(), "Null", 4, {}, {}, {}, {}, 0));
    };
    for (const std::string& name : std::vector(tables_)) {
      if (std::ranges::any_of(sql.bindings(), [&](const auto& binding) { return binding->name == name; })) continue;
      plain("DROP TEMPORARY TABLE IF EXISTS " + name);
      std::erase(tables_, name);
    }
    for (const auto& table : sql.bindings()) {
      if (table->structure.empty() || std::ranges::find(tables_, table->name) != tables_.end()) continue;
      plain("CREATE OR REPLACE TEMPORARY TABLE " + table->name + " (" + table->structure + ") ENGINE = Memory");
      if (!table->data.empty()) Insert("INSERT INTO " + table->name, table->data, [] { return ""; });
      tables_.push_back(table->name);
    }
  }

  const Chdb& api_ = LoadChdb();
  void** handle_ = nullptr;
  std::vector<std::string> tables_;
};

class Answer : public ByteSource {
 public:
  Answer(std::shared_ptr<Connection> connection, const Sql& select)
      : connection_(std::move(connection)), stream_(connection_->Stream(select)) {}
  ~Answer() override {
    if (!ended_) api_.stream_cancel_query(connection_->raw(), stream_.get());
  }

  bool Fill(Bytes& buffer) override {
    if (ended_) return false;
    const Handle chunk = Checked(api_.stream_fetch_result(connection_->raw(), stream_.get()));
    buffer.Append(BytesOf(chunk));
    ended_ = BytesOf(chunk).empty();
    return !ended_;
  }

 private:
  const Chdb& api_ = LoadChdb();
  std::shared_ptr<Connection> connection_;
  Handle stream_;
  bool ended_ = false;
};

class EmbeddedStore : public Store {
 public:
  explicit EmbeddedStore(std::unique_ptr<DataFolder> folder) : folder_(std::move(folder)) { connections_.Borrow(); }

  ~EmbeddedStore() override {
    try {
      if (rows_written_ > kRowsOfALargeLoad) FinishMerges();
      if (wrote_) RemoveReplacedParts();
    } catch (const Error& error) {
      Trace(error.what());  // The next command tries again.
    }
  }

  std::unique_ptr<ByteSource> Select(const Sql& select) override {
    std::string settings;
    for (const auto& [name, value] : select.pace().Settings())
      settings.append(settings.empty() ? " SETTINGS " : ", ").append(name).append(" = ").append(value);
    return std::make_unique<Answer>(connections_.Borrow(), Sql("{}{}", {select, settings}));
  }

  void Render(const UserQuery& query, const TextSink& sink) override {
    Connection own(*folder_);
    own.Run("SET final = 1");
    if (!query.database.empty()) own.Run("USE " + Quoted(query.database));
    const std::string text = query.text.substr(0, query.text.find_last_not_of("; \t\r\n") + 1);
    if (own.IsPlainSelect(text)) return own.Pipe(text, query.format, sink);
    const Handle result = own.Run(query.text, query.format);
    // A statement that changes something has no answer.
    if (BytesOf(result).empty()) wrote_ = true;
    sink(BytesOf(result));
  }

  [[nodiscard]] bool shared() const override { return false; }

 protected:
  std::uint64_t Run(const Sql& statement) override {
    if (!statement.text().starts_with("SYSTEM ")) wrote_ = true;
    const std::uint64_t rows = LoadChdb().result_rows_written(connections_.Borrow()->Run(statement).get());
    rows_written_ += rows;
    return rows;
  }

  std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) override {
    const std::shared_ptr<Connection> connection = connections_.Borrow();
    wrote_ = true;
    std::uint64_t rows = 0;
    for (std::string block = std::move(first); !block.empty();) {
      std::size_t sent = 0;
      rows += connection->Insert(insert, block, [&]() -> std::string_view {
        sent += block.size();
        block = rest();
        return sent < kBytesPerInsert ? block : std::string_view();
      });
    }
    rows_written_ += rows;
    return rows;
  }

 private:
  // FINAL holds buffers for each column of each part, so a table that a load left in many would cost every later read a
  // gigabyte.
  void FinishMerges() {
    const Sql crowded("SELECT database, table FROM system.parts WHERE active GROUP BY ALL HAVING count() > 16");
    // One merge ends a moment before the next begins.
    for (int quiet = 0; quiet < 3 && SelectInt({"SELECT count() FROM ({})", {crowded}}) > 0;) {
      quiet = SelectInt("SELECT count() FROM system.merges") > 0 ? 0 : quiet + 1;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }

  // The engine removes the parts that merges replaced only after it has run for 30 s, which a command seldom does.
  // Dropping a partition removes them at once, even a partition that does not exist.
  void RemoveReplacedParts() {
    std::vector<std::string> tables;
    ForEachRow("SELECT DISTINCT database, table FROM system.parts WHERE NOT active",
               [&](const Row& row) { tables.push_back(Qualified(row.View(0), row.View(1))); });
    for (const std::string& table : tables)
      connections_.Borrow()->Run("ALTER TABLE " + table + " DROP PARTITION ID 'none'");
  }

  std::atomic<bool> wrote_ = false;
  std::atomic<std::uint64_t> rows_written_ = 0;
  HiddenInput hidden_input_;
  std::unique_ptr<DataFolder> folder_;
  Pool<Connection> connections_{[this] { return std::make_unique<Connection>(*folder_); }};
};

}  // namespace

std::unique_ptr<Store> OpenEmbeddedStore(const std::string& path, Stay stay) {
  auto folder = std::make_unique<DataFolder>(path);
  const std::string absolute = folder->path();
  std::unique_ptr<Store> store;
  WaitForTurn("the store at " + path, [&] { return folder->TryLock() || (store = JoinSharedStore(absolute)); });
  if (store) return store;
  store = std::make_unique<EmbeddedStore>(std::move(folder));
  return stay == Stay::kLong ? ShareStore(std::move(store), absolute) : std::move(store);
}

}  // namespace weft
