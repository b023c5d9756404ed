#!/usr/bin/env bash
# Names the actions that GitLab's system_note_metadata.rb has and src/notes/actions.cc lacks. Exits 1 if there are any.
set -euo pipefail
root=$(dirname "$0")/..
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
(($# == 1)) || fail "check-actions takes one file or URL" "./dev check-actions app/models/system_note_metadata.rb"

if [[ $1 == http://* || $1 == https://* ]]; then
  command -v curl >/dev/null || install_packages curl
  ruby=$(curl --silent --show-error --fail --location --max-time 60 "$1") || fail "cannot fetch that URL" "give the raw file's"
else
  [[ -f $1 && -r $1 ]] || fail "cannot read $1" "give the path of GitLab's system_note_metadata.rb"
  ruby=$(<"$1")
fi

# ICON_TYPES and EE_ICON_TYPES list every action, as %w[...] or %w(...).
theirs=$(grep -v '^\s*#' <<<"$ruby" | tr '\r\n' '  ' | grep -oP 'ICON_TYPES\s*=\s*%[wWi][[(]\K[^])]*' | grep -oP '\w+' | sort -u) ||
  fail "$1 has no ICON_TYPES list" "give GitLab's app/models/system_note_metadata.rb, or the one under ee/"
ours=$(grep -oP '^ +\{"\K\w+' "$root/src/notes/actions.cc" | sort -u)
new=$(comm -23 <(echo "$theirs") <(echo "$ours") | paste -sd ' ')

[[ -z $new ]] || fail "GitLab has actions that weft does not know: $new" \
  "add them to src/notes/actions.cc, and any wording with a reference to src/notes/templates.cc"
echo "weft knows all $(wc -l <<<"$theirs") actions in $1."
