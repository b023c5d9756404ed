// The stores that tests share, and a fixture that runs a test on both.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"
#include "support/server.h"

namespace weft {

using Lines = std::vector<std::string>;

// Each starts on first use, and fails the test if it cannot.
Store& EmbeddedStore();
Server& SharedServer();
void StopStores();

// Has a name that no other has, and is dropped with this object.
struct TempDatabase : Database {
  explicit TempDatabase(Store& in);
  ~TempDatabase();
};

enum class Backend : std::uint8_t { kEmbedded, kServer };
Store& StoreOf(Backend backend);
void PrintTo(Backend backend, std::ostream* out);

class OnBothStores : public testing::TestWithParam<Backend> {
 protected:
  Store& store_ = StoreOf(GetParam());
};

#define RUN_ON_BOTH_STORES(suite)                                                              \
  INSTANTIATE_TEST_SUITE_P(Both, suite, testing::Values(Backend::kEmbedded, Backend::kServer), \
                           testing::PrintToStringParamName())

// The live rows of a query, tab-separated, as `weft sql` prints them.
Lines Query(const Database& database, const std::string& select);

// Every live row of the tables derived from the lake, without versions, sorted.
// `paths` is a condition on traversal_path.
Lines GraphRows(const Database& graph, const std::string& paths = "true");

void CreateLakeTables(const Database& lake, const Lines& names);

// The message of the Error that `action` throws, or "no error".
std::string ErrorOf(const std::function<void()>& action);

// A path in the shared folder beside the checkout, or "" if it is absent.
std::string SharedFile(const std::string& name);

}  // namespace weft
