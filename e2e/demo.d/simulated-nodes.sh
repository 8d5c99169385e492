# shellcheck shell=bash
# The demo's cluster without root: a real API server, with this file standing in for the kubelets.

NODES=(node-1 node-2)

in_cluster() { "$@"; }

start_cluster() {
  heading "Starting a cluster with two SIMULATED nodes"
  say "No container runs in this demo, because ${obstacle#cluster: }. The API server is real, the operator and" \
    "the agents are local processes, and a script reports each job's pod as running and then finished."
  # The control plane runs for as long as its standard input stays open.
  coproc { exec e2e/cluster control-plane "$DIR" >"$DIR/control-plane.log" 2>&1; }
  echo "$COPROC_PID" >"$DIR/control-plane.pid"
  await control-plane grep -qx ready "$DIR/control-plane.log" || fail_with_log control-plane
  local node
  for node in "${NODES[@]}"; do create_node "$node"; done
  play_kubelets >"$DIR/kubelets.log" 2>&1 &
  show kubectl get nodes
}

install_sluice() { # CHART
  heading "Installing the chart"
  show helm install sluice "$1" --namespace "$NAMESPACE" --create-namespace --hide-notes \
    --set operator.replicas=0,agent.enabled=false
  local node
  for node in "${NODES[@]}"; do start_agent "$node"; done
  daemon operator "$BINARY" operator --listen 127.0.0.1:0 --namespace "$NAMESPACE"
  await operator grep -q '"scheduling"' "$DIR/operator.log" || fail_with_log operator
}

stop_cluster() {
  local pid=${COPROC_PID:-}
  [[ -z $pid ]] || { kill "$pid" && wait "$pid"; } || true
}

create_node() { # NAME
  kubectl create -f - >/dev/null <<YAML
apiVersion: v1
kind: Node
metadata: {name: $1, labels: {kubernetes.io/hostname: $1, kubernetes.io/os: linux}}
status:
  capacity: {cpu: $(nproc), memory: 8Gi, pods: 110}
  conditions: [{type: Ready, status: "True"}]
  nodeInfo: {kubeletVersion: simulated}
YAML
}

# The operator finds an agent by its pod, so each local agent gets a pod that points at it.
start_agent() { # NODE
  local name=agent-$1 port
  daemon "$name" "$BINARY" agent --listen 127.0.0.1:0
  await "$name" grep -q '"listening"' "$DIR/$name.log" || fail_with_log "$name"
  port=$(sed -n 's/.*"address":"127.0.0.1:\([0-9]*\)".*/\1/p' "$DIR/$name.log")
  wait_until "$NAMESPACE takes pods" kubectl get serviceaccount default --namespace "$NAMESPACE"
  kubectl create -f - >/dev/null <<YAML
apiVersion: v1
kind: Pod
metadata:
  name: $name
  namespace: $NAMESPACE
  labels: {app.kubernetes.io/name: sluice, app.kubernetes.io/component: agent}
spec:
  nodeName: $1
  containers: [{name: agent, image: sluice, ports: [{name: metrics, containerPort: $port}]}]
YAML
  set_pod_status "$name" '{"phase": "Running", "podIP": "127.0.0.1"}' --namespace "$NAMESPACE"
}

# Every job of the demo is `sleep 1` in a container named main.
play_kubelets() {
  local pod started
  while sleep 0.3; do
    for pod in $(kubectl get pods --field-selector status.phase=Pending -o jsonpath='{.items[*].metadata.name}'); do
      started="\"startedAt\": \"$(timestamp)\""
      report_container "$pod" Running "{\"running\": {$started}}"
      sleep 1
      report_container "$pod" Succeeded \
        "{\"terminated\": {\"exitCode\": 0, \"reason\": \"Completed\", $started, \"finishedAt\": \"$(timestamp)\"}}"
    done
  done
}

report_container() { # POD PHASE STATE_JSON
  set_pod_status "$1" "{\"phase\": \"$2\", \"containerStatuses\":
    [{\"name\": \"main\", \"image\": \"busybox\", \"imageID\": \"\", \"ready\": false, \"restartCount\": 0, \"state\": $3}]}"
}

set_pod_status() { # POD STATUS_JSON FLAG...
  kubectl patch pod "$1" --subresource status --type merge --patch "{\"status\": $2}" "${@:3}" >/dev/null
}

timestamp() { date --utc +%FT%TZ; }
