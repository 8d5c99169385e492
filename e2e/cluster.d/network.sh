# shellcheck shell=bash
# A cluster's private network: a bridge in the namespace $NAME, a namespace for each node, and DNS.

# The address of the `kubernetes` Service itself, so pods reach the API server without kube-proxy.
API_ADDRESS=10.96.0.1

node_address() { echo "10.96.0.$((100 + $1))"; }
pod_subnet() { echo "10.244.$1.0/24"; }
# The dot keeps it apart from every other cluster's name. The node's cgroup has this name too.
node_namespace() { echo "$NAME.$1"; }

in_namespace() { # NAMESPACE CMD...
  nsenter --net="/run/netns/$1" "${@:2}"
}

cluster_namespaces() {
  ip netns list | cut -d' ' -f1 | grep -xE "$NAME(\.[0-9]+)?" || true
}

create_network() {
  ip netns add "$NAME"
  in_namespace "$NAME" ip -batch - <<IP
link set lo up
link add hub type bridge
address add $API_ADDRESS/24 dev hub
link set hub up
IP
  in_namespace "$NAME" sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
}

connect_node() { # NUMBER
  local namespace
  namespace=$(node_namespace "$1")
  ip netns add "$namespace"
  in_namespace "$NAME" ip -batch - <<IP
link add node$1 type veth peer name eth0 netns $namespace
link set node$1 master hub up
route add $(pod_subnet "$1") via $(node_address "$1")
IP
  in_namespace "$namespace" ip -batch - <<IP
link set lo up
address add $(node_address "$1")/24 dev eth0
link set eth0 up
route add default via $API_ADDRESS
IP
}

# dnsmasq serves a hosts file for each EndpointSlice of a headless Service.
start_dns() {
  mkdir "$DIR/hosts"
  echo "$API_ADDRESS kubernetes.default.svc.cluster.local" >"$DIR/hosts/api"
  daemon dns dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --local=/#/ --hostsdir="$DIR/hosts"
  # shellcheck disable=SC2016 # The variable belongs to the Go template.
  local records='{{$service := printf "%v.%s.svc.cluster.local" (index .metadata.labels "kubernetes.io/service-name") .metadata.namespace}}
    {{- .metadata.uid}} {{range .endpoints}}{{index .addresses 0}} {{$service}} {{with .hostname}}{{.}}.{{$service}}{{end}};{{end}}{{"\n"}}'
  daemon dns-watch kubectl get endpointslices -A --watch -l service.kubernetes.io/headless -o go-template="$records"
  (tail -F -s 0.2 --pid="$(<"$DIR/dns-watch.pid")" "$DIR/dns-watch.log" |
    while read -r slice lines; do tr ';' '\n' <<<"$lines" >"$DIR/hosts/$slice"; done) >/dev/null 2>&1 </dev/null &
}
