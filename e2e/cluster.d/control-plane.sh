# shellcheck shell=bash
# etcd, the API server and the controller manager, with all their state in $DIR.

create_credentials() { # ADDRESS
  local certificate=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30)
  "${certificate[@]}" -subj /CN=cluster-ca -keyout "$DIR/ca.key" -out "$DIR/ca.crt"
  "${certificate[@]}" -subj /CN=kube-apiserver -CA "$DIR/ca.crt" -CAkey "$DIR/ca.key" \
    -addext basicConstraints=CA:FALSE -addext "subjectAltName=IP:$1,DNS:kubernetes.default.svc" \
    -keyout "$DIR/api.key" -out "$DIR/api.crt"
  openssl ecparam -name prime256v1 -genkey -noout -out "$DIR/accounts.key"
  TOKEN=$(openssl rand -hex 16)
  echo "$TOKEN,admin,admin,system:masters" >"$DIR/tokens.csv"
} 2>"$DIR/openssl.log"

# etcd listens on sockets in $DIR, so it takes no port and other users cannot reach it.
# Its URLs must look like host:port; they name files in the working directory.
start_etcd() { # FLAG...
  daemon etcd env -C "$DIR" etcd --data-dir etcd --quota-backend-bytes 8000000000 "$@" \
    --heartbeat-interval 10 --election-timeout 100 \
    --listen-client-urls unix://etcd:1 --advertise-client-urls unix://etcd:1 \
    --listen-peer-urls unix://etcd:2 --initial-advertise-peer-urls unix://etcd:2 --initial-cluster default=unix://etcd:2
  await etcd test -S "$DIR/etcd:1" || fail_with_log etcd
}

# Returns 1 if the server ends instead of becoming ready.
start_api_server() { # ADDRESS PORT FLAG...
  SERVER=https://$1:$2
  cat >"$DIR/kubeconfig" <<YAML
apiVersion: v1
kind: Config
current-context: throwaway
contexts: [{name: throwaway, context: {cluster: throwaway, user: admin}}]
clusters: [{name: throwaway, cluster: {server: "$SERVER", certificate-authority-data: "$(base64 -w0 "$DIR/ca.crt")"}}]
users: [{name: admin, user: {token: "$TOKEN"}}]
YAML
  daemon apiserver env -C "$DIR" kube-apiserver --etcd-servers unix://etcd:1 \
    --bind-address "$1" --advertise-address "$1" --secure-port "$2" --service-cluster-ip-range 10.96.0.0/24 \
    --tls-cert-file api.crt --tls-private-key-file api.key \
    --token-auth-file tokens.csv --authorization-mode RBAC --allow-privileged \
    --service-account-issuer https://kubernetes.default.svc \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key "${@:3}"
  await apiserver api_serves /readyz
}

# Each controller acts under its own account, as in production, so admission policies meet the real callers.
start_controllers() { # FLAG...
  daemon controllers kube-controller-manager --kubeconfig "$DIR/kubeconfig" --leader-elect=false --secure-port 0 \
    --use-service-account-credentials --kube-api-qps 5000 --kube-api-burst 5000 \
    --root-ca-file "$DIR/ca.crt" --service-account-private-key-file "$DIR/accounts.key" "$@"
  await controllers api_serves /api/v1/namespaces/default/serviceaccounts/default || fail_with_log controllers
}

# curl costs a fraction of kubectl's start-up, which matters when polling a server that is short of CPU.
api_serves() { # PATH
  "${LAUNCHER[@]}" curl --fail --silent --max-time 5 --noproxy '*' --cacert "$DIR/ca.crt" \
    --header @- "$SERVER$1" <<<"Authorization: Bearer $TOKEN"
}
