#!/usr/bin/env bash
# Fuzzes the note parser under ASan and UBSan. Arguments go to libFuzzer; a failing input is left in build/fuzz.
set -euo pipefail
mkdir -p build/fuzz
flags=(-std=c++20 -O1 -g -Isrc -D_GLIBCXX_ASSERTIONS '-fsanitize=fuzzer,address,undefined' -fno-sanitize-recover=all)
objects=()
for source in src/notes/*.cc tests/fuzz/note_parser_fuzz.cc; do
  objects+=("build/fuzz/$(basename "$source").o")
  ccache clang++-19 "${flags[@]}" -c "$source" -o "${objects[-1]}"
done
clang++-19 "${flags[@]}" "${objects[@]}" -o build/fuzz/note_parser

# Each template, with its slots filled, is a seed.
rm -rf build/fuzz/corpus
mkdir build/fuzz/corpus
count=0
while IFS= read -r seed; do
  printf '%b' "$seed" >"build/fuzz/corpus/$count"
  count=$((count + 1))
done < <(tr -d '\n' <src/notes/templates.cc | grep -oP '\{"\w+",\s+"\K[^"]+' |
  sed -e 's|{ref}|a/b#12+s|; s|{aside}|b@abcdef12|; s|{list}|#1, [epic:a/2], and GL-3|; s|{noun }|epic |; s|{text}|x|g' \
    -e 's|{n}|2|; s|2 commit{commits}|2 commits\\n\\n<ul><li>abcdef12 - 1 commit from branch <code>a</code></li></ul>|' \
    -e 's|{commits}|:\\n\\n* abcdef12 - x\\n\\n *By A on 1*|')
((count > 0))

build/fuzz/note_parser -artifact_prefix=build/fuzz/ -max_len=2048 -timeout=5 "$@" build/fuzz/corpus 2>build/fuzz/log ||
  { tail -n 60 build/fuzz/log && exit 1; }
echo "Fuzzing the note parser: $(grep '^Done' build/fuzz/log)"
