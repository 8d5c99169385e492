# shellcheck shell=bash
# Fetching the programs that a cluster is made of.

KUBERNETES_VERSION=1.34
TOOLS=${CLUSTER_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/sluice/kubernetes-$KUBERNETES_VERSION}
NODE_PACKAGES=(busybox-static containerd containernetworking-plugins dnsmasq-base iproute2 iptables runc)

has_tools() {
  local program
  for program in etcd helm kube-apiserver kube-controller-manager kube-scheduler kubectl kubelet; do
    [[ -x $TOOLS/bin/$program ]] || return 1
  done
}

require_tools() {
  has_tools || fail "Kubernetes is not in $TOOLS; run 'e2e/cluster install' first"
}

has_node_programs() {
  [[ -x /usr/lib/cni/bridge ]] && hash busybox containerd ctr dnsmasq ip iptables runc 2>/dev/null
}

install_tools() {
  hash curl openssl || fail "install curl and openssl first"
  if ! has_tools; then
    hash micromamba 2>/dev/null ||
      fail "micromamba is needed to fetch Kubernetes from conda-forge;" \
        "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    echo "Fetching Kubernetes $KUBERNETES_VERSION, etcd and Helm into $TOOLS" >&2
    micromamba create --yes --quiet --prefix "$TOOLS" --override-channels --channel conda-forge \
      kubernetes-{server,node,client}="$KUBERNETES_VERSION" kubernetes-helm=4 etcd >&2
  fi
  if ((EUID == 0)) && ! has_node_programs; then
    hash apt-get 2>/dev/null || fail "real nodes need these Debian or Ubuntu packages: ${NODE_PACKAGES[*]}"
    echo "Installing ${NODE_PACKAGES[*]}" >&2
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${NODE_PACKAGES[@]}" >&2
  fi
}
