#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <thread>

#include "base/error.h"
#include "base/pause.h"
#include "persons/log_connection.h"
#include "store/data_folder.h"

namespace weft {
namespace {

constexpr int kBusyMilliseconds = 15'000;

[[noreturn]] void Fail(sqlite3* database) {
  if (sqlite3_errcode(database) == SQLITE_BUSY) {
    throw Error({.what = "the persons log is busy",
                 .cause = "another weft command has held it for 15 s",
                 .fix = "let that command end, then run this one again",
                 .kind = ErrorKind::kBusy});
  }
  throw Error({.what = "cannot use the persons log in the data folder",
               .cause = sqlite3_errmsg(database),
               .fix = "check that folder's permissions and free space, then run the command again"});
}

class Rows : public LogRows {
 public:
  Rows(sqlite3* database, const Sql& select) : database_(database) {
    if (sqlite3_prepare_v2(database, select.text().c_str(), -1, &statement_, nullptr) != SQLITE_OK) Fail(database);
    cells_.resize(sqlite3_column_count(statement_));
  }
  ~Rows() override { sqlite3_finalize(statement_); }

  const Cells* Next() override {
    const int status = ended_ ? SQLITE_DONE : sqlite3_step(statement_);
    ended_ = status == SQLITE_DONE;
    if (ended_) return nullptr;
    if (status != SQLITE_ROW) Fail(database_);
    for (int i = 0; i < std::ssize(cells_); ++i) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement_, i));
      cells_[i] =
          text == nullptr ? std::nullopt : std::optional(std::string_view(text, sqlite3_column_bytes(statement_, i)));
    }
    return &cells_;
  }

 private:
  sqlite3* database_;
  sqlite3_stmt* statement_ = nullptr;
  Cells cells_;
  bool ended_ = false;
};

// A lock is a file beside the log, which the kernel frees when its holder dies.
class Sqlite : public LogConnection {
 public:
  explicit Sqlite(const LogAddress& address) : file_(address.file()) {
    CreatePrivateFolder(address.folder);
    // SQLite would let others read it. Only a new one is opened here, since closing a file drops the process's locks on
    // it.
    if (const int made = open(file_.c_str(), O_CREAT | O_EXCL | O_CLOEXEC, 0600); made >= 0) close(made);
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(file_.c_str(), &opened);
    database_.reset(opened);
    if (status != SQLITE_OK) Fail(opened);
    sqlite3_busy_timeout(opened, kBusyMilliseconds);
    // With the default 2 MiB of cache, a large seed spends its time rereading the indexes.
    if (sqlite3_exec(opened, "PRAGMA secure_delete = ON; PRAGMA cache_size = -65536", nullptr, nullptr, nullptr) !=
        SQLITE_OK)
      Fail(opened);
  }

  ~Sqlite() override {
    for (const auto& [name, descriptor] : locks_) close(descriptor);
  }

  [[nodiscard]] bool is_mariadb() const override { return false; }
  std::unique_ptr<LogRows> Select(const Sql& select) override {
    return std::make_unique<Rows>(database_.get(), select);
  }

  bool TryExecute(const Sql& statement) override {
    if (sqlite3_exec(database_.get(), statement.text().c_str(), nullptr, nullptr, nullptr) == SQLITE_OK) return true;
    const int code = sqlite3_extended_errcode(database_.get());
    if (code != SQLITE_CONSTRAINT_UNIQUE && code != SQLITE_CONSTRAINT_PRIMARYKEY) Fail(database_.get());
    return false;
  }

  Micros Now() override { return WallClock(); }

  bool Lock(const std::string& name, std::chrono::seconds wait) override {
    const std::string path = file_ + "." + name.substr(0, name.find(':')) + ".lock";
    const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
      throw Error(
          {.what = "cannot create " + path, .cause = std::strerror(errno), .fix = "check that folder's permissions"});
    for (const auto deadline = Clock::now() + wait; flock(descriptor, LOCK_EX | LOCK_NB) != 0;) {
      if (Clock::now() >= deadline) return close(descriptor), false;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    locks_[name] = descriptor;
    return true;
  }

  bool HoldsLock(const std::string& name) override { return locks_.contains(name); }

 private:
  std::string file_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
  std::map<std::string, int> locks_;
};

}  // namespace

std::unique_ptr<LogConnection> ConnectSqlite(const LogAddress& address) { return std::make_unique<Sqlite>(address); }

}  // namespace weft
