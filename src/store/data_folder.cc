#include "store/data_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/error.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockFile = "/weft.lock";

constexpr const char* kEngineConfig = R"(<clickhouse>
  <!-- Where there is no cgroup to read, the engine would print a stack trace. -->
  <memory_worker_use_cgroup>0</memory_worker_use_cgroup>
  <!-- It would keep a fifth of the machine's memory after freeing it. -->
  <memory_worker_purge_dirty_pages_threshold_ratio>{:.6f}</memory_worker_purge_dirty_pages_threshold_ratio>
  <!-- Each merge under way takes memory, and time from the command. -->
  <background_pool_size>1</background_pool_size>
  <merge_tree>
    <!-- These count free places in that pool, and must fit it. -->
    <number_of_free_entries_in_pool_to_execute_mutation>0</number_of_free_entries_in_pool_to_execute_mutation>
    <number_of_free_entries_in_pool_to_lower_max_size_of_merge>0</number_of_free_entries_in_pool_to_lower_max_size_of_merge>
    <number_of_free_entries_in_pool_to_execute_optimize_entire_partition>0</number_of_free_entries_in_pool_to_execute_optimize_entire_partition>
    <!-- Rows reach the disk before the checkpoint that covers them, and a merged part before its sources go. -->
    <fsync_after_insert>1</fsync_after_insert>
    <fsync_part_directory>1</fsync_part_directory>
    <min_rows_to_fsync_after_merge>1</min_rows_to_fsync_after_merge>
    <!-- A larger merge would outlast a command, and start again in each one. -->
    <max_bytes_to_merge_at_max_space_in_pool>134217728</max_bytes_to_merge_at_max_space_in_pool>
  </merge_tree>
</clickhouse>
)";

std::string EngineConfig() {
  constexpr double kMostKept = 64 << 20;
  const double machine = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return fmt::format(kEngineConfig, kMostKept / machine);
}

[[noreturn]] void CannotOpen(const std::string& path, const std::error_code& error) {
  throw Error({.what = "cannot open the store at " + path,
               .cause = error.message(),
               .fix = "give --data a folder on a local disk with free space, that you can write to"});
}

}  // namespace

bool DataFolder::Exists(const std::string& path) { return access((path + kLockFile).c_str(), F_OK) == 0; }

void CreatePrivateFolder(const std::string& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) {
    // It will hold confidential titles.
    fs::permissions(path, fs::perms::owner_all, error);
    std::ofstream(path + "/.gitignore") << "*\n";
  }
  if (error) CannotOpen(path, error);
}

DataFolder::DataFolder(const std::string& path) : path_(fs::absolute(path)) {
  CreatePrivateFolder(path);
  lock_ = open((path_ + kLockFile).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock_ < 0) CannotOpen(path, {errno, std::generic_category()});
}

bool DataFolder::TryLock() const {
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return false;
    CannotOpen(path_, {errno, std::generic_category()});
  }
  // The folder itself may be one that the user made.
  mkdir(engine_path().c_str(), S_IRWXU);
  // Without a file of its own, the engine would load any config.xml in the working directory.
  if (!(std::ofstream(engine_config()) << EngineConfig() << std::flush))
    CannotOpen(path_, {errno, std::generic_category()});
  return true;
}

DataFolder::~DataFolder() { close(lock_); }

}  // namespace weft
