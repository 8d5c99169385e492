# shellcheck shell=bash
# What the demo shows. Each scene fails if Sluice does not do what the narration says.

show_priority_order() {
  heading "Jobs start by queue priority, then job priority, then arrival"
  show kubectl apply -f e2e/demo.d/queues.yaml
  say "The queues urgent (priority 70) and night (10) share node-1. It stays cordoned while five jobs arrive," \
    "each too large to run beside another."
  show kubectl cordon node-1
  local cpus job
  cpus=$(kubectl get node node-1 -o jsonpath='{.status.capacity.cpu}')
  echo
  submit backup night 50 "$((cpus * 600))m"
  submit reindex night 90 "$((cpus * 600))m"
  submit report urgent 50 "$((cpus * 600))m"
  submit invoice urgent 50 "$((cpus * 600))m"
  submit hotfix urgent 90 "$((cpus * 600))m"
  for job in backup reindex report invoice hotfix; do
    wait_until "$job has a reason to wait" has "batchjob/$job" .status.phase Pending
  done
  show sluice jobs
  show sluice queues
  show kubectl uncordon node-1
  kubectl wait --for=condition=Complete batchjobs --all --timeout=180s >/dev/null

  local by_start=(kubectl get batchjobs --sort-by=.status.startTime) order
  show "${by_start[@]}" \
    -o custom-columns=NAME:.metadata.name,QUEUE:.spec.queue,PRIORITY:.spec.priority,PHASE:.status.phase,STARTED:.status.startTime
  order=$("${by_start[@]}" -o jsonpath='{.items[*].metadata.name}')
  [[ $order == "hotfix report invoice reindex backup" ]] || fail "the jobs started out of order: $order"
}

show_a_host_closing() {
  heading "A busy host closes"
  say "node-2 is to close when its 15-second run queue exceeds 0.4 tasks per CPU. Both nodes are really this" \
    "machine, so a busy loop on each of its CPUs takes node-2 past that."
  show kubectl patch hostgroup second --type merge --patch '{"spec":{"loadSched":{"r15s":0.4}}}'
  local cpu
  for cpu in $(seq "$(nproc)"); do daemon "load-$cpu" nice sh -c 'while :; do :; done'; done
  wait_until "node-2 is tainted" has node/node-2 '.spec.taints[*].key' sluice.dev/closed_busy
  show sluice hosts
  show kubectl get nodes -o 'custom-columns=NAME:.metadata.name,TAINT:.spec.taints[*].key,INDEX:.spec.taints[*].value'
}

show_a_job_explained() {
  heading "A waiting job says why"
  say "The queue idle uses only node-2."
  echo
  submit analysis idle 50 100m
  wait_until "the job waits for the closed host" has batchjob/analysis .status.reason HostsBusy
  show sluice why analysis

  say "The load stops, and node-2 would reopen once it had stayed low for 30 seconds. Removing the threshold" \
    "reopens it at once."
  cat "$DIR"/load-*.pid | xargs kill
  show kubectl patch hostgroup second --type merge --patch '{"spec":{"loadSched":null}}'
  show kubectl wait --for=condition=Complete batchjob/analysis --timeout=180s
}

submit() { # NAME QUEUE PRIORITY CPU
  kubectl create -f - >/dev/null <<YAML
apiVersion: sluice.dev/v1alpha1
kind: BatchJob
metadata: {name: $1}
spec:
  queue: $2
  priority: $3
  template:
    spec:
      containers:
        - name: main
          image: busybox
          imagePullPolicy: IfNotPresent
          command: [sleep, "1"]
          resources: {requests: {cpu: $4, memory: 32Mi}}
YAML
  printf 'submitted %-8s to %-6s with priority %s\n' "$1" "$2" "$3"
}

has() { # KIND/NAME JSONPATH VALUE
  local value
  value=$(kubectl get "$1" -o jsonpath="{$2}")
  echo "$2 is '$value'"
  [[ $value == "$3" ]]
}
