# shellcheck shell=bash
# A control plane without nodes that any user can run, and that lives as long as its caller.

serve_on_loopback() { # DIR STARTER
  require_tools
  umask 077
  mkdir -p "$1"
  DIR=$(readlink -f "$1")
  [[ ! -e $DIR/etcd ]] || fail "$DIR already holds a control plane's state"

  # The kernel ends the daemons even if this script is killed outright.
  LAUNCHER=(setpriv --pdeathsig KILL)
  trap end_daemons EXIT
  trap 'exit 0' TERM INT

  create_credentials 127.0.0.1
  "$2"
  echo ready
  while read -r _; do
    restart_api_server
    echo ready
  done
}

# The node-lifecycle controller would mark nodes that have no kubelet unreachable.
NODELESS=--controllers='*,-node-lifecycle-controller'

start_for_tests() {
  # Most of the start-up is allocation, so collecting garbage less often shortens it.
  export GOGC=400
  start_etcd --unsafe-no-fsync
  start_api_server_on_a_free_port
  start_controllers "$NODELESS"
}

start_for_faults() {
  export GOGC=400
  start_etcd --unsafe-no-fsync
  start_api_server_on_a_free_port --storage-media-type application/json
  # The garbage collector looks for new kinds only every 30 s, and would miss the first jobs' deletion.
  kubectl --kubeconfig "$DIR/kubeconfig" apply -f "$REPOSITORY/crds" >"$DIR/crds.log"
  # A quota is charged even for a pod whose creation then fails, until the controller counts again.
  start_controllers --controllers garbagecollector,resourcequota,serviceaccount --resource-quota-sync-period 5s \
    --use-service-account-credentials=false
}

# Plain Jobs are shown at their best: no rate limit holds back their controller or their scheduler.
start_for_benchmarks() {
  start_etcd
  start_api_server_on_a_free_port
  start_controllers "$NODELESS" --use-service-account-credentials=false --concurrent-job-syncs 50
  cat >"$DIR/scheduler.yaml" <<YAML
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection: {leaderElect: false}
clientConnection: {kubeconfig: $DIR/kubeconfig, qps: 5000, burst: 5000}
YAML
  daemon scheduler kube-scheduler --config "$DIR/scheduler.yaml" --secure-port 0
}

# Only binding a port proves it free, so the server tries ports until one works. They lie below the range that the
# kernel hands out, and the readiness check cannot mistake another server for ours, because it verifies our own CA.
start_api_server_on_a_free_port() { # FLAG...
  # Nothing here would lift the not-ready taint that TaintNodesByCondition puts on a new node.
  API_FLAGS=(--endpoint-reconciler-type none --disable-admission-plugins TaintNodesByCondition "$@")
  until start_api_server 127.0.0.1 $((20000 + RANDOM % 10000)) "${API_FLAGS[@]}"; do
    grep -q 'address already in use' "$DIR/apiserver.log" || fail_with_log apiserver
  done
}

restart_api_server() {
  local pid
  pid=$(<"$DIR/apiserver.pid")
  kill -KILL "$pid"
  wait "$pid" 2>/dev/null || true
  start_api_server 127.0.0.1 "${SERVER##*:}" "${API_FLAGS[@]}" || fail_with_log apiserver
}
