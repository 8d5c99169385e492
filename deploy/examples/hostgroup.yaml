# Hosts that close when they are busy, and a queue that uses only them. `sluice hosts` shows their load.
apiVersion: sluice.dev/v1alpha1
kind: HostGroup
metadata:
  name: compute
spec:
  # The members are the nodes that match either.
  hosts: ["node-[1-16]", "gpu-*"]
  nodeSelector:
    matchLabels: {pool: batch}
  # Closed when more than 3.5 tasks per CPU are runnable, the CPUs are over 90% busy, or under 1Gi is available.
  loadSched: {r1m: 3.5, ut: 0.9, mem: 1Gi}
---
apiVersion: sluice.dev/v1alpha1
kind: Queue
metadata:
  name: idle
spec:
  priority: 5
  hostGroups:
    - name: compute
  # Holds back this queue alone, and sets no taint.
  loadSched: {ut: 0.5}
