# Two queues to go above and below `normal` (priority 30), which the operator creates.
apiVersion: sluice.dev/v1alpha1
kind: Queue
metadata:
  name: short
spec:
  priority: 70
  runLimit: {default: 10m, max: 30m}
  # Small, so that its priority cannot starve the others.
  maxCapacity: {cpu: 8, memory: 32Gi}
---
apiVersion: sluice.dev/v1alpha1
kind: Queue
metadata:
  name: long
spec:
  priority: 10
  runLimit: {max: 168h}
  maxCapacity: {cpu: 200, memory: 2Ti}
  # A job that states nothing books 1Gi and may use 7Gi. One that asks for more than 10Gi is rejected.
  defaultRequests: {cpu: 1, memory: 1Gi}
  memoryLimit: {default: 7Gi, max: 10Gi}
  # Application masters may hold a fifth of the queue.
  maxAMPercent: 20
