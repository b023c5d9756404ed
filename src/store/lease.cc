#include "store/lease.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <thread>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace weft {
namespace {

constexpr std::chrono::seconds kTerm(20);
constexpr std::chrono::seconds kRenewal(4);
constexpr std::string_view kPrefix = "weft_lease_";
constexpr std::string_view kRenew = "ALTER TABLE {} MODIFY COMMENT '{}'";

// Unlike Clock it runs while the machine sleeps, as the lease's term does on the server.
std::chrono::nanoseconds Uptime() {
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

// Equal only for processes that can see each other's ids: the same boot and the same PID namespace.
Id ProcessSpace() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  std::error_code error;
  const std::string space = std::filesystem::read_symlink("/proc/self/ns/pid", error);
  return StableId(boot.empty() || error ? RandomName() : boot + space);
}

// A name for a lease, which this process knows to be in use for as long as the object lives.
class OwnName {
 public:
  OwnName() {
    Locked([&](auto& names) { return names.insert(text_).second; });
  }
  ~OwnName() {
    Locked([&](auto& names) { return names.erase(text_) > 0; });
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  static bool InUse(const std::string& name) {
    return Locked([&](auto& names) { return names.contains(name); });
  }

 private:
  static bool Locked(const std::function<bool(std::set<std::string>&)>& action) {
    static std::mutex mutex;
    static std::set<std::string> names;
    const std::lock_guard lock(mutex);
    return action(names);
  }

  std::string text_ = std::string(kPrefix) + RandomName();
};

bool Excludes(std::string_view a, std::string_view b) {
  return a == b || ((a.empty() || b.empty()) && !a.starts_with('+') && !b.starts_with('+'));
}

// Its name and comment, and the server's time.
Sql SelectLeases(const Database& database) {
  return {"SELECT name, comment, now64(6) FROM system.tables WHERE database = {} AND startsWith(name, '{}')",
          {Sql::Value(database.name), kPrefix}};
}

}  // namespace

void WaitForTurn(const std::string& subject, const std::function<bool()>& try_take, Clock::duration patience) {
  const auto deadline = Clock::now() + patience;
  for (int attempt = 0; !try_take(); ++attempt) {
    if (Clock::now() > deadline) {
      throw Error(
          {.what = subject + " is busy",
           .cause = fmt::format("another weft command has held it for {} s", patience / std::chrono::seconds(1)),
           .fix = "let that command end, then run this one again",
           .kind = ErrorKind::kBusy});
    }
    if (attempt == 30 && patience == kPatience) Log("Waiting for another weft command to release " + subject);
    // Uneven, so that two contenders fall out of step.
    std::this_thread::sleep_for(std::chrono::milliseconds(20 + StableId(RandomName()) % 100));
  }
}

class Lease::Holder : public ForwardingStore {
 public:
  Holder(const Database& database, std::string scope, Clock::duration patience)
      : ForwardingStore(database.store), database_(database), scope_(std::move(scope)) {
    database_.Create();
    try {
      WaitForTurn("the database " + database_.name, [&] { return TryTake(); }, patience);
      EndOrphanedInserts();
    } catch (const Error& error) {
      Release();
      if (error.problem().kind == ErrorKind::kBusy) throw LeaseTaken(error.problem());
      throw;
    }
    renewer_ = std::jthread([this](const std::stop_token& stop) { KeepRenewing(stop); });
  }

  ~Holder() override {
    renewer_ = {};
    Release();
  }

  void Confirm() const {
    if (Uptime() < held_until_.load()) return;
    throw Error({.what = "lost the lease on the database " + database_.name,
                 .cause = fmt::format("it could not be renewed for {} s", kTerm.count()),
                 .fix = "run the command again"});
  }

 protected:
  std::uint64_t Run(const Sql& statement) override {
    Confirm();
    return ForwardingStore::Run(statement.text().starts_with("INSERT") ? Sql("{}{}", {statement, Mark()}) : statement);
  }

  std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) override {
    Confirm();
    return ForwardingStore::Write(insert + Mark(), std::move(first), rest);
  }

 private:
  [[nodiscard]] std::string Mark() const { return " /* " + name_.text() + " */"; }

  // Each contender makes its table and then looks for others, so two can both yield but never both win.
  bool TryTake() {
    Stamp(std::exchange(standing_, true) ? kRenew : "CREATE TABLE {} (held Bool) ENGINE = Null COMMENT '{}'");
    bool alone = true, yields = false;
    database_.store.ForEachRow(SelectLeases(database_), [&](const Row& row) {
      if (row.View(0) == name_.text()) return;
      std::vector<std::string_view> words = Split(row.View(1), ' ');
      words.resize(4);
      if (IsAbandoned(row.Text(0), words, row.Int(2))) return database_.Drop(row.Text(0));
      if (!Excludes(scope_, words[3])) return;
      alone = false;
      yields |= !scope_.empty() || words[3].empty();
    });
    if (yields) database_.Drop(name_.text());
    standing_ = !yields;
    return alone;
  }

  // A writer that was killed or cut off can have left a statement running on the server.
  void EndOrphanedInserts() {
    std::map<std::string, std::string> leases;
    database_.store.ForEachRow(
        {"SELECT query_id, extract(query, '{}[0-9a-f]+') AS lease FROM system.processes WHERE user = currentUser() AND "
         "startsWith(query, {}) AND (lease != '' OR ({} AND http_user_agent = 'weft'))",
         {kPrefix, Sql::Value("INSERT INTO " + Quoted(database_.name) + "."), scope_.empty()}},
        [&](const Row& row) { leases[row.Text(0)] = row.View(1); });
    if (leases.empty()) return;
    const std::vector<std::string> standing = database_.TableNames();
    for (const auto& [query, lease] : leases) {
      if (std::ranges::count(standing, lease) == 0)
        database_.store.Execute({"KILL QUERY WHERE query_id = {} SYNC", {Sql::Value(query)}});
    }
  }

  void Release() {
    try {
      if (standing_) database_.Drop(name_.text());
    } catch (const Error& error) {
      Trace(error.what());  // It expires by itself.
    }
  }

  [[nodiscard]] bool IsAbandoned(const std::string& name, const std::vector<std::string_view>& words,
                                 Micros now) const {
    const auto number = [&](std::size_t i) { return ParseInteger(words[i]).value_or(0); };
    if (number(2) < now) return true;
    if (number(0) != space_) return false;
    // This process leaves one behind when it loses the server while taking or dropping it.
    if (number(1) == getpid()) return !OwnName::InUse(name);
    return kill(static_cast<pid_t>(number(1)), 0) != 0 && errno == ESRCH;
  }

  void Stamp(std::string_view statement) {
    const auto start = Uptime();
    const Micros expiry = database_.store.Now() + kTerm.count() * kSecond;
    database_.store.Execute(
        {statement, {database_.Table(name_.text()), fmt::format("{} {} {} {}", space_, getpid(), expiry, scope_)}});
    held_until_ = start + kTerm;
  }

  void KeepRenewing(const std::stop_token& stop) {
    while (Pause(stop, kRenewal)) {
      if (Uptime() >= held_until_.load()) return;
      try {
        Stamp(kRenew);
      } catch (const Error& error) {
        Trace(error.what());  // Confirm() reports it if it lasts.
      }
    }
  }

  Database database_;
  std::string scope_;
  OwnName name_;
  bool standing_ = false;
  Id space_ = ProcessSpace();
  std::atomic<std::chrono::nanoseconds> held_until_;
  std::jthread renewer_;
};

Lease::Lease(const Database& database, const std::string& scope, Clock::duration patience)
    : database_(database),
      holder_(database.store.shared() ? std::make_unique<Holder>(database, scope, patience) : nullptr) {}

Lease::~Lease() = default;

bool Lease::IsHeld(const Database& database) {
  return database.store.SelectInt(
             {"SELECT count() FROM ({}) WHERE position(comment, '+') = 0", {SelectLeases(database)}}) > 0;
}

void Lease::Confirm() const {
  if (holder_) holder_->Confirm();
}

Database Lease::database() const { return {holder_ ? *holder_ : database_.store, database_.name}; }

}  // namespace weft
