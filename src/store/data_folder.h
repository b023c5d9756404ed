// The folder of an embedded store, held by one process at a time.
#pragma once

#include <string>

namespace weft {

// Makes it if need be, so that only this user can open it.
void CreatePrivateFolder(const std::string& path);

class DataFolder {
 public:
  // Creates the folder if need be.
  explicit DataFolder(const std::string& path);
  ~DataFolder();
  DataFolder(const DataFolder&) = delete;
  DataFolder& operator=(const DataFolder&) = delete;

  static bool Exists(const std::string& path);

  // False while another process holds it.
  [[nodiscard]] bool TryLock() const;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string engine_path() const { return path_ + "/clickhouse"; }
  [[nodiscard]] std::string engine_config() const { return path_ + "/clickhouse.xml"; }

 private:
  std::string path_;
  int lock_ = -1;
};

}  // namespace weft
