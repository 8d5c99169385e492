#!/usr/bin/env bash
# Goes before each block of the manual.
set -euo pipefail
exec 2>&1

# The console runs until it is interrupted, so this does as its reader would: opens the address, and then ends it.
sluice() {
  if [[ ${1:-} != sim || ${2:-} != serve ]]; then
    command sluice "$@"
    return
  fi
  local address status=0
  coproc console { exec sluice "$@"; }
  local server=$!
  read -r address <&"${console[0]}"
  echo "$address"
  curl --fail --silent --show-error --noproxy '*' --output /dev/null "$address" || status=$?
  kill "$server"
  wait "$server" || true
  return "$status"
}
