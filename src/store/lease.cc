#include "store/lease.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"

namespace weft {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kPatience(15);
constexpr std::chrono::seconds kTerm(30);
constexpr std::chrono::seconds kRenewal(5);
constexpr std::string_view kPrefix = "weft_lease_";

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

}  // namespace

void WaitForTurn(const std::string& subject, const std::function<bool()>& try_take) {
  const auto deadline = Clock::now() + kPatience;
  for (int attempt = 0; !try_take(); ++attempt) {
    if (Clock::now() > deadline) {
      throw Error({.what = subject + " is busy",
                   .cause = fmt::format("another weft command has held it for {} s", kPatience.count()),
                   .fix = "let that command end, then run this one again",
                   .kind = ErrorKind::kBusy});
    }
    if (attempt == 10) Log("Waiting for another weft command to release " + subject);
    // Uneven, so that two contenders fall out of step.
    std::this_thread::sleep_for(std::chrono::milliseconds(20 + StableId(RandomName()) % 100));
  }
}

class Lease::Holder {
 public:
  explicit Holder(Database database) : database_(std::move(database)) {
    database_.store.Execute("CREATE DATABASE IF NOT EXISTS " + Quoted(database_.name));
    WaitForTurn("the database " + database_.name, [&] { return TryTake(); });
    // A writer that was killed or cut off can have left a statement running on the server.
    database_.store.Execute(
        {"KILL QUERY WHERE user = currentUser() AND http_user_agent = 'weft' AND startsWith(query, {}) SYNC",
         {Sql::Value("INSERT INTO " + Quoted(database_.name) + ".")}});
    renewer_ = std::jthread([this](const std::stop_token& stop) { KeepRenewing(stop); });
  }

  ~Holder() {
    renewer_ = {};
    try {
      Drop(name_.text());
    } catch (const Error& error) {
      Trace(error.what());  // It expires by itself.
    }
  }

  void Confirm() const {
    if (Clock::now() < held_until_.load()) return;
    throw Error({.what = "lost the lease on the database " + database_.name,
                 .cause = fmt::format("it could not be renewed for {} s", kTerm.count()),
                 .fix = "run the command again"});
  }

 private:
  // Each contender makes its table and then looks for others, so two can both yield but never both win.
  bool TryTake() {
    Stamp("CREATE TABLE {} (held Bool) ENGINE = Null COMMENT '{}'");
    bool alone = true;
    database_.store.ForEachRow(
        {"SELECT name, comment, now64(6) FROM system.tables WHERE database = {} AND startsWith(name, '{}')",
         {Sql::Value(database_.name), kPrefix}},
        [&](const Row& row) {
          if (row.View(0) == name_.text()) return;
          if (IsAbandoned(row.Text(0), row.View(1), row.Int(2))) return Drop(row.Text(0));
          alone = false;
        });
    if (!alone) Drop(name_.text());
    return alone;
  }

  [[nodiscard]] bool IsAbandoned(const std::string& name, std::string_view comment, Micros now) const {
    std::vector<std::string_view> words = Split(comment, ' ');
    words.resize(3);
    const auto number = [&](std::size_t i) { return ParseInteger(words[i]).value_or(0); };
    if (number(2) < now) return true;
    if (number(0) != space_) return false;
    // This process leaves one behind when it loses the server while taking or dropping it.
    if (number(1) == getpid()) return !OwnName::InUse(name);
    return kill(static_cast<pid_t>(number(1)), 0) != 0 && errno == ESRCH;
  }

  void Stamp(std::string_view statement) {
    const auto start = Clock::now();
    const Micros expiry = database_.store.Now() + kTerm.count() * kSecond;
    database_.store.Execute(
        {statement, {database_.Table(name_.text()), fmt::format("{} {} {}", space_, getpid(), expiry)}});
    held_until_ = start + kTerm;
  }

  void KeepRenewing(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    while (!timer.wait_for(lock, stop, kRenewal, [&] { return stop.stop_requested(); })) {
      if (Clock::now() >= held_until_.load()) return;
      try {
        Stamp("ALTER TABLE {} MODIFY COMMENT '{}'");
      } catch (const Error& error) {
        Trace(error.what());  // Confirm() reports it if it lasts.
      }
    }
  }

  void Drop(const std::string& table) { database_.store.Execute("DROP TABLE IF EXISTS " + database_.Table(table)); }

  Database database_;
  OwnName name_;
  Id space_ = ProcessSpace();
  std::atomic<Clock::time_point> held_until_;
  std::jthread renewer_;
};

Lease::Lease(const Database& database)
    : holder_(database.store.shared() ? std::make_unique<Holder>(database) : nullptr) {}

Lease::~Lease() = default;

bool Lease::IsHeld(const Database& database) {
  return std::ranges::any_of(database.TableNames(),
                             [](const std::string& table) { return table.starts_with(kPrefix); });
}

void Lease::Confirm() const {
  if (holder_) holder_->Confirm();
}

}  // namespace weft
