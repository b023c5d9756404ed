#include "base/data_file.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace weft {

DataNode::DataNode(const EmbeddedFile& file) : path_(file.path) {
  try {
    node_ = std::make_shared<YAML::Node>(YAML::Load(std::string(file.text)));
  } catch (const YAML::ParserException& error) {
    line_ = error.mark.line + 1;
    Reject(error.msg);
  }
}

DataNode::DataNode(const DataNode& parent, const YAML::Node& node, std::string key)
    : path_(parent.path_),
      node_(node ? std::make_shared<YAML::Node>(node) : nullptr),
      key_(std::move(key)),
      line_(node ? node.Mark().line + 1 : parent.line_) {}

DataNode DataNode::operator[](const std::string& key) const {
  if (present() && !node_->IsMap()) Reject("a map is expected here");
  return {*this, present() ? (*node_)[key] : YAML::Node(YAML::NodeType::Undefined), key};
}

bool DataNode::present() const { return node_ != nullptr && !node_->IsNull(); }

std::string DataNode::Text() const {
  if (!present() || !node_->IsScalar()) Reject(fmt::format("\"{}\" needs one value", key_));
  return node_->Scalar();
}

std::int64_t DataNode::Integer() const {
  const std::optional<std::int64_t> number = ParseInteger(Text());
  if (!number) Reject("a whole number is expected here");
  return *number;
}

std::vector<std::string> DataNode::Texts() const {
  std::vector<std::string> texts;
  for (const DataNode& item : Items()) texts.push_back(item.Text());
  return texts;
}

std::vector<DataNode> DataNode::Items() const {
  std::vector<DataNode> items;
  if (!present()) return items;
  if (!node_->IsSequence()) Reject("a list is expected here");
  for (const YAML::Node& item : *node_) items.push_back({*this, item, key_});
  return items;
}

std::vector<std::pair<std::string, DataNode>> DataNode::Entries() const {
  std::vector<std::pair<std::string, DataNode>> entries;
  if (!present()) return entries;
  if (!node_->IsMap()) Reject("a map is expected here");
  for (const auto& entry : *node_) {
    entries.emplace_back(entry.first.Scalar(), DataNode(*this, entry.second, entry.first.Scalar()));
  }
  return entries;
}

void DataNode::AllowOnly(std::initializer_list<std::string> keys) const {
  for (const auto& [key, value] : Entries()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    value.Reject(fmt::format(R"(unknown key "{}"; the nearest known one is "{}")", key, Nearest(key, keys)));
  }
}

void DataNode::Reject(const std::string& cause) const {
  throw Error(
      {.what = fmt::format("mistake in {}, line {}", path_, line_), .cause = cause, .fix = "correct that file"});
}

}  // namespace weft
