// The lake's recent versions in short runs of time, each with a fingerprint.
//
// A pass must look back over the overlap for rows that became visible late. A pipeline remembers the fingerprints that
// it has finished there, so it reads again only the runs that differ.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "lake/reader.h"

namespace weft {

class Batches {
 public:
  // `since` says from when each table is wanted. A table that cannot be read keeps no other from being listed.
  Batches(const LakeReader& lake, const std::map<std::string, Micros>& since, Micros now, Micros overlap);

  [[nodiscard]] bool Listed(const std::set<std::string>& tables) const;
  // Throws what listing one of these tables threw.
  void RequireListed(const std::set<std::string>& tables) const;

  // What arrived after `since`, but for the `finished` fingerprints.
  [[nodiscard]] Arrivals Unfinished(const std::set<std::string>& tables, Micros since, const Ids& finished) const;
  // The fingerprints of those that the next pass will look back over.
  [[nodiscard]] Ids InOverlap(const std::set<std::string>& tables) const;

 private:
  struct Batch {
    Micros first = 0, last = 0;
    std::int64_t versions = 0;
    Id fingerprint = 0;
  };

  void List(const LakeReader& lake, const std::map<std::string, Micros>& since);

  Micros now_, overlap_;
  std::map<std::string, std::vector<Batch>> batches_;  // Oldest first.
  std::map<std::string, Problem> failures_;
};

}  // namespace weft
