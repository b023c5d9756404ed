#!/usr/bin/env bash
# Builds weft and its tests in build-address or build-thread, and runs them. Further arguments go to GoogleTest.
set -euo pipefail
kind=$1
shift
folder=build-$kind
sanitizers=$kind
[[ $kind != address ]] || sanitizers=address,undefined
# The parser's test replaces operator new, to count allocations, which each sanitizer must be told to allow.
cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DWEFT_TESTS=ON -DCMAKE_BUILD_TYPE=Sanitized \
  -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-multiple-definition \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -DNDEBUG -D_GLIBCXX_ASSERTIONS -w -fsanitize=$sanitizers -fno-sanitize-recover=all" >/dev/null
cmake --build "$folder" --target weft weft_tests
ln -sf ../build/{nats-server,promtool,clickhouse_server} "$folder"

# Reports go to files, since a test need not look at how each process that it starts ends.
rm -f "$folder"/report.*
reports=log_path=$PWD/$folder/report
export ASAN_OPTIONS=$reports:detect_leaks=0:alloc_dealloc_mismatch=0 UBSAN_OPTIONS=$reports:print_stacktrace=1
export TSAN_OPTIONS=$reports:ignore_noninstrumented_modules=1
# chDB has its own allocator, and crashes beside a sanitizer's. Tests of the embedded store are left out, and those that
# only use it for convenience get the server.
export WITHOUT_CHDB=1 GTEST_FILTER='-*Embedded*:CliTest.*:Docs.*:KeptStores.*:Run.ASecret*:*InsideTheService:*AProxy*'
status=0
BUILD=$folder scripts/run-tests.sh "$@" || status=1
! cat "$folder"/report.* 2>/dev/null && exit $status
exit 1
