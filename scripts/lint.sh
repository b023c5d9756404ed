#!/usr/bin/env bash
# Checks every source, test and script. Needs a configured build/; run it as ./dev lint.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

# A file passes once for each content of itself, its project headers, its flags and the checks.
tidy() {
  local file=$1 key
  key=$({
    echo "$TIDY_VERSION"
    jq -r --arg file "$PWD/$file" '.[] | select(.file == $file) | .command' build/compile_commands.json | sed "s|$PWD||g"
    g++ -MM -MG -nostdinc -Isrc -Itests -I. "$file" | grep -oE '(src|tests|bench)/[^ ]+' | xargs cat .clang-tidy
  } | sha256sum | cut -d' ' -f1)
  [[ ! -f $PASSED/$key ]] || return 0
  local report
  if ! report=$(clang-tidy-19 -p build --quiet "$file" 2>&1); then
    grep -Ev 'warnings? generated' <<<"$report"
    return 1
  fi
  touch "$PASSED/$key"
}

cpp_files | xargs clang-format-19 --dry-run --Werror
shellcheck -x dev .ci/run scripts/*.sh packaging/weft.bash
scripts/check-includes.sh

PASSED=$CACHE/tidy
TIDY_VERSION=$(dpkg-query -W clang-tidy-19)
mkdir -p "$PASSED"
export PASSED TIDY_VERSION
export -f tidy
# shellcheck disable=SC2016
cpp_files | grep '\.cc$' | xargs -P "$(nproc)" -n 1 bash -euo pipefail -c 'tidy "$1"' tidy

HELM=$(command -v helm || echo "$CACHE/helm/bin/helm")
if [[ ! -x $HELM ]] && command -v micromamba >/dev/null; then
  micromamba create -q -y -p "$CACHE/helm" -c conda-forge kubernetes-helm >&2
fi
if [[ -x $HELM ]]; then
  "$HELM" lint --quiet --strict deploy/helm
  "$HELM" template test deploy/helm --set existingSecret=a,existingFilesSecret=b >/dev/null
else
  echo "The Helm chart was not checked: install helm, or micromamba to fetch it."
fi

if [[ -n ${GITLAB_SOURCE:-} ]]; then
  scripts/check-actions.sh "$GITLAB_SOURCE"
else
  echo "Note actions were not compared with GitLab's: set GITLAB_SOURCE to its system_note_metadata.rb."
fi
echo "Lint passed on $(cpp_files | wc -l) C++ files."
