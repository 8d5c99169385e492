# shellcheck shell=bash
# A node: network, mount and PID namespaces with a containerd and a kubelet of their own.

cgroup_hierarchies() { findmnt --noheadings --list --types cgroup,cgroup2 --output TARGET; }

start_node() { # NUMBER
  connect_node "$1"
  configure_node "$1"
  power_on "$1"
}

power_on() { # NUMBER
  local namespace
  namespace=$(node_namespace "$1")
  create_cgroups "$namespace"
  local LAUNCHER=(nsenter --net="/run/netns/$namespace")
  daemon "node-$1" unshare --mount --uts --pid --fork --kill-child --mount-proc "$SELF" boot-node "$1"
}

configure_node() { # NUMBER
  local node=$DIR/node-$1
  mkdir -p "$node"/{cni,sysctl}
  cat >"$node/cni/pods.conflist" <<JSON
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni0", "isDefaultGateway": true,
  "ipam": {"type": "host-local", "subnet": "$(pod_subnet "$1")", "dataDir": "$node/ipam"}}]}
JSON
  # restrict_oom_score_adj and oomScoreAdj: without CAP_SYS_RESOURCE no process may lower its OOM score.
  cat >"$node/containerd.toml" <<TOML
version = 2
root = "$node/containerd"
grpc.address = "$node/containerd.sock"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$PAUSE_IMAGE"
restrict_oom_score_adj = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$node/cni" }
TOML
  cat >"$node/kubelet.yaml" <<YAML
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://$node/containerd.sock
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupRoot: /$(node_namespace "$1")
nodeLeaseDurationSeconds: 8
oomScoreAdj: 0
failSwapOn: false
makeIPTablesUtilChains: false
resolvConf: ""
clusterDNS: [$API_ADDRESS]
clusterDomain: cluster.local
podLogsDir: $node/logs
evictionHard: {memory.available: 100Mi}
imageGCHighThresholdPercent: 100
YAML
}

create_cgroups() { # NAME
  local hierarchy file root=/sys/fs/cgroup
  # Under cgroup v2 a cgroup has only the controllers that its parent hands down.
  if [[ -e $root/cgroup.controllers ]]; then
    sed -E 's/[^ ]+/+&/g' "$root/cgroup.controllers" >"$root/cgroup.subtree_control" ||
      fail "cannot enable the cgroup controllers; a container needs --privileged --cgroupns=host"
  fi
  for hierarchy in $(cgroup_hierarchies); do
    mkdir -p "$hierarchy/$1"
    # Under cgroup v1 a new cpuset is empty, and takes no process until it is filled.
    for file in cpuset.cpus cpuset.mems; do
      [[ ! -e $hierarchy/$file ]] || cat "$hierarchy/$file" >"$hierarchy/$1/$file"
    done
  done
}

remove_cgroups() { # NAME
  local hierarchy deadline=$((SECONDS + 30))
  # Under cgroup v1 a frozen process does not die until it is thawed, and keeps its place in every hierarchy.
  find "/sys/fs/cgroup/freezer/$1" -name freezer.state -exec tee {} + <<<THAWED >/dev/null 2>&1 || true
  for hierarchy in $(cgroup_hierarchies); do
    [[ -d $hierarchy/$1 ]] || continue
    # A cgroup stays busy until the last of its killed processes has gone.
    until find "$hierarchy/$1" -depth -type d -exec rmdir {} + 2>/dev/null; do
      ((SECONDS < deadline)) || fail "processes remain in $hierarchy/$1"
      sleep 0.1
    done
  done
}

# Runs as the node's PID 1.
boot_node() { # NUMBER
  (($$ == 1)) || fail "boot-node is only for 'up' to call"
  local node=$DIR/node-$1 directory setting copy
  echo "node-$1" >/proc/sys/kernel/hostname
  for directory in /run /var/log /var/lib; do mount -t tmpfs tmpfs "$directory"; done
  # The kubelet insists on these kernel settings. It gets copies, so that the machine's own stay as they are.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1; do
    copy=$node/sysctl/$(basename "${setting%=*}")
    echo "${setting#*=}" >"$copy"
    mount --bind "$copy" "/proc/sys/${setting%=*}"
  done
  mount --make-rshared /
  containerd --config "$node/containerd.toml" &
  until [[ -e $DIR/images-loaded ]]; do sleep 0.1; done
  # The kubelet exits if the runtime is not ready when it starts, so it is restarted as systemd would.
  until kubelet --config "$node/kubelet.yaml" --kubeconfig "$KUBECONFIG" --root-dir "$node/kubelet" \
    --cert-dir "$node/pki" --volume-plugin-dir "$node/volume-plugins" --node-ip "$(node_address "$1")"; do
    sleep 1
  done &
  wait
}
