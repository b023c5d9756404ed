# shellcheck shell=bash
# Completion for bash. It reads `weft --help`, so it is never out of date.

_weft() {
  local word help commands=() words
  help=$("$1" --help)
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    sed -n '/^Subcommands:/,/^$/p' <<<"$help" | awk '{print $1}' | grep -qxF -- "$word" || continue
    commands+=("$word")
    help=$("$1" "${commands[@]}" --help)
  done
  if [[ $2 == -* ]]; then
    words=$({ echo "$help" && "$1" --help; } | grep -oP '^  (-\w,)?\K--[\w-]+')
  else
    words=$(sed -n '/^Subcommands:/,/^$/p' <<<"$help" | grep -oP '^  \K[a-z]+')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _weft weft
