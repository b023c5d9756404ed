// A YAML file that declares part of weft, read so that a mistake names its file and line.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/embedded_files.h"

namespace YAML {
class Node;
}

namespace weft {

class DataNode {
 public:
  explicit DataNode(const EmbeddedFile& file);

  // An absent key gives a node for which present() is false, with no entries or items.
  DataNode operator[](const std::string& key) const;
  [[nodiscard]] bool present() const;
  [[nodiscard]] std::string Text() const;
  [[nodiscard]] std::string TextOr(const std::string& fallback) const { return present() ? Text() : fallback; }
  [[nodiscard]] std::int64_t Integer() const;
  [[nodiscard]] std::vector<std::string> Texts() const;
  [[nodiscard]] std::vector<DataNode> Items() const;
  [[nodiscard]] std::vector<std::pair<std::string, DataNode>> Entries() const;

  void AllowOnly(std::initializer_list<std::string> keys) const;
  [[noreturn]] void Reject(const std::string& cause) const;

 private:
  DataNode(const DataNode& parent, const YAML::Node& node, std::string key);

  std::string_view path_;
  std::shared_ptr<const YAML::Node> node_;
  std::string key_;
  int line_ = 1;
};

}  // namespace weft
