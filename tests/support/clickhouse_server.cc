// A real ClickHouse HTTP server from libchdb: clickhouse_server FOLDER PORT. FOLDER holds config.xml.

#include <cstdio>
#include <string>
#include <vector>

#include "store/chdb.h"

int main(int argc, char** argv) {
  // The engine would read standard input as a table.
  if (argc != 3 || std::freopen("/dev/null", "r", stdin) == nullptr) return 1;
  const std::string folder = argv[1];
  std::vector<std::string> words = {
      "clickhouse",
      "--path=" + folder + "/data",
      "--config-file=" + folder + "/config.xml",
      "--listen_host=127.0.0.1",
      std::string("--http_port=") + argv[2],
      "--query=SYSTEM START LISTEN HTTP; SELECT sleep(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null"};
  std::vector<char*> pointers(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  weft::LoadChdb().query_cmdline(static_cast<int>(pointers.size()), pointers.data());
  return 1;
}
