#!/usr/bin/env bash
# Prints the man page, which is the --help of every command: manual.sh PATH_OF_WEFT
set -euo pipefail
weft=$1

describe() {
  local help command
  help=$("$weft" "$@" --help)
  printf '.SS weft %s\n.nf\n' "$*"
  grep -v '^The options of' <<<"$help" | sed -e 's/\\/\\e/g; s/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'
  echo .fi
  while read -r command; do
    describe "$@" "$command"
  done < <(sed -n '/^Subcommands:/,/^$/p' <<<"$help" | grep -oP '^  \K[a-z]+')
}

cat <<PAGE
.TH WEFT 1 "" "$("$weft" --version)"
.SH NAME
weft \- turn GitLab's history into a graph
.SH COMMANDS
$(describe)
.SH EXIT STATUS
0 done, 1 failed, 2 a lock is busy, 3 refused by a guard.
.SH SEE ALSO
The manual in share/doc/weft/docs.
PAGE
