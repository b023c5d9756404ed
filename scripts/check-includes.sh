#!/usr/bin/env bash
# A folder of src may include only those after it in this list.
set -euo pipefail
layers=(cli http dispatch sources query persons index ontology lake notes store base)
[[ $(printf '%s\n' "${layers[@]}" | sort) == "$(ls src)" ]] || { echo "error: put each folder of src in $0" && exit 1; }
status=0
above=none
for layer in "${layers[@]}"; do
  if grep -rnE "^#include \"($above)/" "src/$layer"; then
    echo "error: src/$layer includes a folder above it; see docs/architecture.md"
    status=1
  fi
  above+="|$layer"
done
exit $status
