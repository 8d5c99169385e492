# Any image that has `sluice` on its PATH.
image:
  repository: localhost/sluice
  # Empty: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets in the release's namespace.
  pullSecrets: []

# A RUST_LOG filter, such as "info,sluice=debug".
logLevel: info

crds:
  # The CRDs and their admission policies. They stay when the release is uninstalled.
  install: true

rbac:
  # Add BatchJobs to the built-in admin, edit and view roles.
  aggregate: true

# The application profile `default`, in which commands run unless they name another.
profile:
  enabled: true
  image: busybox
  # For users whom the Policy maps to no uid.
  runAsUser: 65534
  # Shared file systems, mounted at the same paths as where jobs are submitted.
  volumes: []
  volumeMounts: []

operator:
  # One leads; the others stand by.
  replicas: 1
  # How long a bound pod may fail to start before its job is Held.
  startTimeout: 2m
  # The share of the cluster that the application masters of all queues may hold.
  maxClusterAMPercent: 50
  # How often the agents are read.
  loadInterval: 5s
  # How long a host's last load sample counts.
  loadExpiry: 30s
  # How long a closed host's load must stay inside its thresholds before it reopens.
  reopenAfter: 30s
  # How long a node may be not Ready before its rerunnable jobs are requeued.
  hostLostAfter: 1m
  # The most unschedulable pods that show autoscalers the work that lacks only hosts. 0: none.
  maxStandIns: 100
  # How long that work must wait before it gets them.
  standInAfter: 10s
  # No memory limit: use grows with the number of pods and jobs in the cluster.
  resources:
    requests: {cpu: 100m, memory: 128Mi}
  priorityClassName: ""
  nodeSelector: {}
  affinity: {}
  # The taint sluice.dev/closed_busy is always tolerated.
  tolerations: []
  podAnnotations: {}

agent:
  # Only load thresholds and suspending running jobs need the agents.
  enabled: true
  # How often the node's load is sampled.
  interval: 5s
  # Mount the host's /dev/pts, read-only, for the indices `ls` and `it`. The baseline and restricted
  # Pod Security levels refuse host paths.
  terminals: true
  # The site's own load indices, which a script on each node writes to a file.
  indices:
    # The host directory of that file, mounted read-only. Empty: there are none.
    directory: ""
    file: indices
    # How long a value counts after it was written.
    expiry: 2m
  # Let running jobs be suspended in place. The agent then runs as root without capabilities, mounts the
  # host's /sys/fs/cgroup writable, and may list and watch pods.
  suspend: true
  resources:
    requests: {cpu: 10m, memory: 16Mi}
    limits: {memory: 64Mi}
  priorityClassName: ""
  nodeSelector: {}
  affinity: {}
  # Jobs may tolerate any taint, so every node needs an agent.
  tolerations:
    - operator: Exists
  podAnnotations: {}

metrics:
  # On the Services sluice-operator and sluice-agent.
  annotations:
    prometheus.io/scrape: "true"

dashboard:
  # A ConfigMap with the three Grafana dashboards, labelled for Grafana's sidecar.
  enabled: false
  labels:
    grafana_dashboard: "1"

# These two need the Prometheus Operator's CRDs. Give them the labels that your Prometheus selects by.
podMonitor:
  enabled: false
  labels: {}
  interval: 30s
alerts:
  enabled: false
  labels: {}
  # Where your copy of the runbook is, so that an alert can link to its entry.
  runbook: docs/runbook.md
