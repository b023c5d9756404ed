#compdef weft
local -a found
if [[ $PREFIX == -* ]]; then
  found=($({ ${words[1]} --help; ${words[1]} ${words[2]} --help } 2>/dev/null | grep -oP '^  (-\w,)?\K--[\w-]+'))
else
  found=($(${words[1,CURRENT-1]} --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/p' | grep -oP '^  \K[a-z]+'))
fi
compadd -a found || _files
