// The functions of libchdb that weft calls. The library ships no header, and is loaded only when first used.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

struct Chdb {
  using Query = void* (*)(void* connection, const char* sql, std::size_t, const char* format, std::size_t,
                          const char* const* names, const std::size_t*, const char* const* values, const std::size_t*,
                          std::size_t count);

  void** (*connect)(int argc, char** argv);
  void (*close_conn)(void** handle);
  Query query_with_params_n;
  Query stream_query_with_params_n;
  void* (*stream_fetch_result)(void* connection, void* stream);
  void (*stream_cancel_query)(void* connection, void* stream);
  const char* (*result_error)(void* result);
  char* (*result_buffer)(void* result);
  std::size_t (*result_length)(void* result);
  std::uint64_t (*result_rows_written)(void* result);
  void (*destroy_query_result)(void* result);
  void* (*stream_insert_n)(void* connection, const char* sql, std::size_t, const char* format, std::size_t);
  int (*stream_append)(void* stream, const void* data, std::size_t);
  void* (*stream_done)(void* stream);
  const char* (*stream_insert_error)(void* stream);
  void (*destroy_insert_stream)(void* stream);
  void (*set_signal_handlers_enabled)(int enabled);
  void* (*query_cmdline)(int argc, char** argv);
};

// Loads libchdb.so from beside the running program.
const Chdb& LoadChdb();

}  // namespace weft
