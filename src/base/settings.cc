#include "base/settings.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <fstream>
#include <functional>

#include "base/error.h"
#include "base/text.h"

namespace weft {
namespace {

constexpr std::string_view kPrefix = "WEFT_";
constexpr std::string_view kFromFile = "_file";

std::string Canonical(std::string_view key) { return ReplaceAll(Lower(key), "-", "_"); }

// Without the line ending that editors and `echo` add.
std::string ReadValue(const std::string& path, const std::string& origin) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line)) {
    throw Error({.what = "cannot read the file that " + origin + " names",
                 .cause = "it is missing, empty or not readable",
                 .fix = "give the path of a file that holds the value"});
  }
  if (line.ends_with('\r')) line.pop_back();
  return std::string(WithoutByteOrderMark(line));
}

YAML::Node LoadYaml(const std::string& path) {
  const std::string what = "cannot read the settings file " + path;
  try {
    return YAML::LoadFile(path);
  } catch (const YAML::ParserException& error) {
    throw Error({.what = what,
                 .cause = fmt::format("line {}: {}", error.mark.line + 1,
                                      error.msg == "bad file" ? "it nests too deep" : error.msg),
                 .fix = "correct the YAML, and indent it with spaces"});
  } catch (const std::exception&) {
    throw Error(
        {.what = what, .cause = "it is missing or not a readable file", .fix = "check the path after --config"});
  }
}

}  // namespace

Settings::Settings(const std::map<std::string, std::string>& defaults) {
  for (const auto& [key, value] : defaults) entries_[Canonical(key)] = {key, value, "the defaults"};
}

void Settings::ReadFile(const std::string& path) {
  const std::function<void(const YAML::Node&, const std::string&)> read = [&](const auto& node, const auto& key) {
    const std::string origin = fmt::format("{}, line {}", path, node.Mark().line + 1);
    // No key is this long, and a YAML alias can nest without end.
    if (node.IsMap() && key.size() < 200) {
      for (const auto& entry : node) read(entry.second, (key.empty() ? "" : key + ".") + entry.first.Scalar());
    } else if (node.IsScalar() && !key.empty()) {
      Set(key, node.Scalar(), origin);
    } else if (!node.IsNull()) {
      throw Error({.what = "cannot read the settings in " + origin,
                   .cause = "this is neither `key: value` nor a section of such lines",
                   .fix = "write one value a key, with a space after the colon"});
    }
  };
  read(LoadYaml(path), "");
}

void Settings::ReadEnvironment(const char* const* environment) {
  for (; *environment != nullptr; ++environment) {
    const std::string_view variable = *environment;
    const std::string_view name = variable.substr(0, variable.find('='));
    if (!name.starts_with(kPrefix) || name.size() == variable.size()) continue;
    Set(ReplaceAll(name.substr(kPrefix.size()), "__", "."), std::string(variable.substr(name.size() + 1)),
        fmt::format("the environment variable {}", name));
  }
}

void Settings::Set(std::string_view key, std::string value, const std::string& origin) {
  const auto found = entries_.find(Canonical(key));
  const std::string_view stem = key.substr(0, key.size() - std::min(key.size(), kFromFile.size()));
  if (found == entries_.end() && Canonical(key).ends_with(kFromFile) && entries_.contains(Canonical(stem))) {
    return Set(stem, ReadValue(value, origin), origin);
  }
  if (found == entries_.end()) {
    std::vector<std::string> known;
    for (const auto& [canonical, entry] : entries_) known.push_back(entry.key);
    const auto inside = std::ranges::find_if(known, [&](const auto& k) { return k.starts_with(Lower(key) + "."); });
    throw Error({.what = fmt::format("unknown setting \"{}\" in {}", Lower(key), origin),
                 .fix = fmt::format("remove it, or use the nearest known one, \"{}\"",
                                    inside != known.end() ? *inside : Nearest(key, known))});
  }
  found->second.value = std::move(value);
  found->second.origin = origin;
}

const std::string& Settings::Text(std::string_view key) const { return entries_.at(Canonical(key)).value; }

bool Settings::Flag(std::string_view key) const {
  const std::string& text = Text(key);
  bool value = text == "1";
  if (text != "0" && !value && !YAML::convert<bool>::decode(YAML::Node(text), value)) Reject(key, "true or false");
  return value;
}

std::int64_t Settings::Positive(std::string_view key) const {
  const std::int64_t value = ParseInteger(Text(key)).value_or(0);
  if (value < 1) Reject(key, "a whole number of 1 or more, in digits alone");
  return value;
}

Micros Settings::Seconds(std::string_view key) const {
  return std::min(Positive(key), kMostDays * kDay / kSecond) * kSecond;
}

std::size_t Settings::Choice(std::string_view key, const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, Lower(Text(key)));
  if (found == choices.end()) Reject(key, "one of " + Join(choices));
  return found - choices.begin();
}

void Settings::Reject(std::string_view key, const std::string& wanted) const {
  const Entry& entry = entries_.at(Canonical(key));
  throw Error({.what = fmt::format("bad value for \"{}\" in {}", entry.key, entry.origin),
               .cause = fmt::format("it is \"{}\"", entry.value),
               .fix = "give " + wanted});
}

}  // namespace weft
