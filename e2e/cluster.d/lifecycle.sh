# shellcheck shell=bash
# Bringing a cluster with real kubelets up and down.

# Marks $DIR as a cluster's, so that `down` never removes someone else's directory.
MARKER=.throwaway-cluster

require_privileges() {
  ((EUID == 0)) || fail "real kubelets need root"
  unshare --mount --net --pid --fork true 2>/dev/null || fail "real kubelets need the right to create namespaces"
}

require_cluster() {
  [[ -e $DIR/$MARKER ]] || fail "there is no cluster named $NAME; run 'e2e/cluster up NODES' as root first"
}

up() { # NODES
  [[ $1 =~ ^[1-9][0-9]?$ ]] || fail "NODES must be from 1 to 99; 'e2e/cluster control-plane DIR' has none"
  require_privileges
  require_tools
  has_node_programs || fail "the container runtime is missing; run 'e2e/cluster install' as root first"
  [[ ! -e $DIR/$MARKER ]] || fail "a cluster named $NAME exists; run 'e2e/cluster down' first"
  [[ ! -e $DIR && -z $(cluster_namespaces) ]] || fail "the name $NAME is taken; choose another CLUSTER_NAME"
  mkdir -m 700 "$DIR"
  touch "$DIR/$MARKER"
  trap down EXIT

  create_network
  LAUNCHER=(nsenter --net="/run/netns/$NAME")
  create_credentials "$API_ADDRESS"
  start_etcd --unsafe-no-fsync
  start_api_server "$API_ADDRESS" 443 --kubelet-preferred-address-types InternalIP \
    --enable-admission-plugins OwnerReferencesPermissionEnforcement || fail_with_log apiserver
  # Kubelets renew their leases every 2 s, so a crash can be noticed sooner than the usual 50 s.
  start_controllers --node-monitor-grace-period 20s --node-monitor-period 2s
  daemon scheduler kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0
  start_dns

  local number
  for number in $(seq "$1"); do start_node "$number"; done
  load_base_images
  touch "$DIR/images-loaded"
  for number in $(seq "$1"); do
    await "node-$number" takes_pods "node-$number" || fail_with_log "node-$number"
  done
  trap - EXIT
}

# The not-ready taint goes a moment after the node reports Ready.
takes_pods() { # NODE
  local state='{.status.conditions[?(@.type=="Ready")].status}{.spec.taints}'
  [[ $(in_namespace "$NAME" kubectl get node "$1" -o jsonpath="$state") == True ]]
}

# The id of a process that has ended may be another's by now; ours are in the cluster's network.
is_ours() { # PID
  local namespace
  namespace=$(ip netns identify "$1" 2>/dev/null) && [[ ${namespace%.*} == "$NAME" ]]
}

node_process() { # NUMBER
  require_cluster
  cat "$DIR/node-$1.pid" 2>/dev/null || fail "the cluster has no node-$1"
}

crash() { # NUMBER
  local pid
  pid=$(node_process "$1")
  is_ours "$pid" || fail "node-$1 is not running"
  kill -KILL "$pid"
  remove_cgroups "$(node_namespace "$1")"
}

reboot() { # NUMBER
  local pid
  pid=$(node_process "$1")
  ! is_ours "$pid" || fail "node-$1 is running; crash it first"
  power_on "$1"
  await "node-$1" takes_pods "node-$1" || fail_with_log "node-$1"
}

down() {
  [[ -e $DIR/$MARKER ]] || return 0
  local namespaces namespace file pid
  namespaces=$(cluster_namespaces)
  for file in "$DIR"/*.pid; do
    [[ -e $file ]] || continue
    pid=$(<"$file")
    ! is_ours "$pid" || kill -KILL "$pid" 2>/dev/null || true
  done
  for namespace in $namespaces; do
    [[ $namespace == "$NAME" ]] || remove_cgroups "$namespace"
    ip netns delete "$namespace"
  done
  rm -rf "$DIR"
}
