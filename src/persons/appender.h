// Appends rows to the log, in one transaction.
#pragma once

#include <vector>

#include "persons/identity.h"

namespace weft {

struct Observation {
  std::string source;
  Uuid source_id;
  std::string value_type, value;
  Uuid person, author;
  std::string reason;
  Micros created_at = 0;
};

// False for a value that is too long for its column. Such a one is dropped, never cut.
bool Fits(const Observation& observation);

// Nothing is kept unless Commit is called.
class Appender {
 public:
  Appender(LogConnection& log, const Uuid& tenant);
  ~Appender();

  // The log's unique key holds neither value nor account, so a row that would repeat it is moved up by microseconds.
  void Add(Observation observation);
  // Returns how many were added.
  std::uint64_t Commit();

 private:
  bool TryInsert(const std::vector<Observation>& rows);
  void Flush();

  LogConnection& log_;
  Uuid tenant_;
  std::vector<Observation> waiting_;
  Observation last_;
  std::uint64_t added_ = 0;
  bool committed_ = false;
};

}  // namespace weft
