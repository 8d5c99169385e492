# shellcheck shell=bash
# Starting background processes and waiting for them. Each has LABEL.log and LABEL.pid in $DIR.

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# The command that every daemon is started through.
LAUNCHER=()

daemon() { # LABEL CMD...
  "${LAUNCHER[@]}" "${@:2}" >"$DIR/$1.log" 2>&1 </dev/null &
  echo $! >"$DIR/$1.pid"
}

is_running() { # LABEL
  kill -0 "$(<"$DIR/$1.pid")" 2>/dev/null
}

# Repeats CMD until it succeeds. Returns 1 as soon as the daemon that should make it succeed has ended.
await() { # LABEL CMD...
  local deadline=$((SECONDS + 180))
  until "${@:2}" >/dev/null 2>&1; do
    is_running "$1" && ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

fail_with_log() { # LABEL
  tail -n 20 "$DIR/$1.log" >&2
  fail "$1 did not become ready; the end of its log is above"
}

end_daemons() {
  jobs -p | xargs --no-run-if-empty kill -KILL || true
  wait
} 2>/dev/null
