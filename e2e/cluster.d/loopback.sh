# shellcheck shell=bash
# A control plane without nodes that any user can run, and that lives as long as its caller.

serve_on_loopback() { # DIR
  require_tools
  umask 077
  mkdir -p "$1"
  DIR=$(readlink -f "$1")
  [[ ! -e $DIR/etcd ]] || fail "$DIR already holds a control plane's state"

  # The kernel ends the daemons even if this script is killed outright.
  LAUNCHER=(setpriv --pdeathsig KILL)
  trap end_daemons EXIT
  trap 'exit 0' TERM INT
  # Most of the start-up is allocation, so collecting garbage less often shortens it.
  export GOGC=400

  create_credentials 127.0.0.1
  start_etcd
  start_api_server_on_a_free_port
  # The node-lifecycle controller would mark nodes that have no kubelet unreachable.
  start_controllers --controllers='*,-node-lifecycle-controller'
  echo ready
  while read -r _; do :; done
}

# Only binding a port proves it free, so the server tries ports until one works. They lie below the range that the
# kernel hands out, and the readiness check cannot mistake another server for ours, because it verifies our own CA.
start_api_server_on_a_free_port() {
  # Nothing here would lift the not-ready taint that TaintNodesByCondition puts on a new node.
  until start_api_server 127.0.0.1 $((20000 + RANDOM % 10000)) \
    --endpoint-reconciler-type none --disable-admission-plugins TaintNodesByCondition; do
    grep -q 'address already in use' "$DIR/apiserver.log" || fail_with_log apiserver
  done
}
