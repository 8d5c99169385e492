# shellcheck shell=bash
# The demo's cluster for root: two real kubelets, with the operator and the agents in pods.

export CLUSTER_NAME=sluice-demo-$$

in_cluster() { e2e/cluster run "$@"; }

start_cluster() {
  heading "Starting a cluster with two real nodes"
  e2e/cluster up 2
  e2e/cluster load "$BINARY"
  show kubectl get nodes
}

install_sluice() { # CHART
  heading "Installing the chart"
  show helm install sluice "$1" --namespace "$NAMESPACE" --create-namespace --set image.tag=dev --hide-notes --wait
  show kubectl get pods --namespace "$NAMESPACE"
}

stop_cluster() { e2e/cluster down; }
