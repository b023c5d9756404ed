// Turns what an ontology file says about a value into SQL.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/data_file.h"
#include "lake/schema.h"
#include "ontology/ontology.h"

namespace weft {

// The lake table that a `source:` key names.
const LakeTable& ReadSource(const DataNode& name);

// Letters, digits and underscores, which SQL, keys and subjects can hold as they are.
std::string ReadName(const DataNode& name);

// The names that expressions over one lake table can use.
struct Vocabulary {
  const LakeTable* table = nullptr;
  std::vector<Side> sides;
  std::map<std::string, std::string> terms;

  // `written`, or `fallback` if it is absent, with terms and side columns spelled out and every name checked.
  [[nodiscard]] std::string Read(const DataNode& written, const std::string& fallback = "") const;

  // A table to join, whose matches are written in this vocabulary.
  [[nodiscard]] Side ReadSide(const std::string& name, const DataNode& side) const;

  // The name of the number in an enum column: 'unknown' if unlisted, NULL if NULL.
  [[nodiscard]] std::string EnumName(const DataNode& where, const std::string& column) const;
};

// NULL where ClickHouse's types cannot show the value.
std::string TimeValue(const std::string& expression);
std::string DateValue(const std::string& expression);

}  // namespace weft
