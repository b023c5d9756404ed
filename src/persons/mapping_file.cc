#include "persons/mapping_file.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <cstdio>
#include <map>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/json_lines.h"
#include "base/text.h"

namespace weft {
namespace {

class MappingReader {
 public:
  explicit MappingReader(Naming& naming) : naming_(naming) {}

  void ReadLine(const std::string& line, bool may_be_header) {
    static const RE2 mailmap(R"(([^<]*)<([^>]*)>(?:[^<]*<([^>]*)>)?\s*(?:#.*)?)", RE2::Latin1);
    static const RE2 csv(R"re("?([^,;\t"]*)"?\s*?[,;\t]\s*"?([^,;\t"]*)"?\s*(?:[,;\t].*)?)re", RE2::Latin1);
    std::string name, proper, other;
    if (RE2::FullMatch(line, mailmap, &name, &proper, &other)) return ReadMailmap(Trim(name), proper, other);
    if (!RE2::FullMatch(line, csv, &other, &proper))
      throw BadCorrection(false, "it is neither `address,@username` nor `Name <proper address> <other address>`");
    if ((may_be_header && line.find('@') == std::string::npos) || Trim(proper).empty()) return;
    if (!IsAddress(other) && IsAddress(proper)) std::swap(other, proper);
    IsAddress(proper) ? Alias(other, proper) : Want(naming_.Account(other), naming_.Person(proper));
  }

  MappedBindings Finish() {
    for (const auto& [other, proper] : aliases_) Want(other, PersonFor(proper));
    for (const auto& [account, persons] : wanted_) {
      if (persons.size() == 1) mapped_.bindings.push_back({account, *persons.begin()});
      if (persons.size() > 1)
        mapped_.skipped.push_back(account.id + " is given to several people, so it stays as it is");
    }
    return mapped_;
  }

 private:
  static bool IsAddress(std::string_view text) { return Trim(text).find('@', 1) != std::string_view::npos; }

  // A line with one address only corrects a name, unless that name is a @username.
  void ReadMailmap(std::string_view name, const std::string& proper, const std::string& other) {
    if (name.starts_with('@')) {
      const Uuid person = known_[naming_.Account(proper)] = naming_.Person(name);
      Want(naming_.Account(proper), person);
    }
    if (IsAddress(other) && IsAddress(proper)) {
      Alias(other, proper);
    } else if (!other.empty()) {
      mapped_.skipped.push_back("<" + other + "> or <" + proper + "> is not an address");
    }
  }

  // It waits for the end, since a later line can say whose the proper address is.
  void Alias(const std::string& other, const std::string& proper) {
    aliases_.emplace_back(naming_.Account(other), naming_.Account(proper));
  }

  // An address that nobody has becomes a new person's.
  Uuid PersonFor(const SourceAccount& account) {
    Uuid& person = known_[account];
    if (person.nil()) person = naming_.PersonWithAddress(account.id);
    if (person.nil()) Want(account, person = mapped_.new_persons.emplace_back(Uuid::New()));
    return person;
  }

  void Want(const SourceAccount& account, const Uuid& person) {
    wanted_[account].insert(person);
    known_.emplace(account, person);
  }

  Naming& naming_;
  std::map<SourceAccount, Uuid> known_;
  std::map<SourceAccount, std::set<Uuid>> wanted_;
  std::vector<std::pair<SourceAccount, SourceAccount>> aliases_;
  MappedBindings mapped_;
};

}  // namespace

MappedBindings ReadMapping(const std::string& path, Naming& naming) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(std::fopen(path.c_str(), "re"), std::fclose);
  std::istringstream file(opened ? ReadWhole(ReadChunks(fileno(opened.get()), path), path) : "");
  MappingReader reader(naming);
  bool first = true;
  std::size_t number = 0;
  for (std::string read; std::getline(file, read);) {
    ++number;
    const std::string line(Trim(WithoutByteOrderMark(read)));
    try {
      if (line.find('\0') != std::string::npos) throw BadCorrection(false, "it is not UTF-8 text, but perhaps UTF-16");
      if (line.find('\r') != std::string::npos) throw BadCorrection(false, "its lines end in a carriage return alone");
      if (!line.empty() && !line.starts_with('#')) reader.ReadLine(line, std::exchange(first, false));
    } catch (const BadCorrection& mistake) {
      throw Error({.what = fmt::format("cannot read line {} of {}", number, path),
                   .cause = mistake.what(),
                   .state = "nothing was bound",
                   .fix = "correct that line, and save the file as UTF-8"});
    }
  }
  if (number == 0)
    throw Error({.what = "cannot read " + path,
                 .cause = "it is missing, empty or not a file",
                 .fix = "give a .mailmap or a CSV file"});
  return reader.Finish();
}

}  // namespace weft
