// A small GitLab to ask questions of.
#pragma once

#include "base/text.h"
#include "index/indexer.h"
#include "query/answers.h"
#include "support/stores.h"
#include "support/world.h"

namespace weft {

// One line a row, with a space between these fields. `a/b` reaches into an object.
inline Lines Fields(const Json& rows, const Lines& names) {
  Lines lines;
  for (const Json& row : rows) {
    Lines cells;
    for (const std::string& name : names) {
      const Json& value = row.at(Json::json_pointer("/" + name));
      cells.push_back(value.is_string() ? value.get<std::string>() : value.dump());
    }
    lines.push_back(Join(cells, " "));
  }
  return lines;
}

class AskingTest : public OnBothStores {
 protected:
  void Add(const Lines& names) {
    for (const std::string& name : names) world_.Set(name);
  }
  void Put(const std::string& table, World::Json row) {
    row.emplace("id", ++rows_);
    world_.Put(table, row);
  }
  void Refresh() {
    world_.Flush();
    Index(lake_, graph_, {});
  }
  // With the limits of HTTP and MCP.
  Json Ask(const std::string& question, const Json& arguments, const Limits& limits = {}) {
    return Answers(lake_, graph_, {"https://git.example/", "", limits}).Ask(question, arguments);
  }
  std::string Refusal(const std::string& question, const Json& arguments, const Limits& limits = {}) {
    return ErrorOf([&] { Ask(question, arguments, limits); });
  }

  TempDatabase lake_{store_}, graph_{store_};
  World world_{lake_};
  Id rows_ = 1000;
};

}  // namespace weft
