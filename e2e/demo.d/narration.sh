# shellcheck shell=bash
# Printing what the demo does, and pacing it.

heading() { printf '\n=== %s\n' "$*"; }

say() {
  echo
  fmt -w 100 <<<"$*"
}

show() { # CMD...
  local word
  printf '\n$'
  for word; do
    [[ $word =~ ^[[:alnum:]_./:=,-]+$ ]] || word=${word@Q}
    printf ' %s' "$word"
  done
  echo
  "$@"
}

wait_until() { # WHAT CMD...
  local deadline=$((SECONDS + 180))
  until "${@:2}" >"$DIR/last-attempt" 2>&1; do
    ((SECONDS < deadline)) || fail "gave up waiting until $1; last seen: $(<"$DIR/last-attempt")"
    sleep 0.5
  done
}
