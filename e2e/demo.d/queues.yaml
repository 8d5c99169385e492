apiVersion: sluice.dev/v1alpha1
kind: HostGroup
metadata: {name: first}
spec: {hosts: [node-1]}
---
apiVersion: sluice.dev/v1alpha1
kind: HostGroup
metadata: {name: second}
spec: {hosts: [node-2]}
---
apiVersion: sluice.dev/v1alpha1
kind: Queue
metadata: {name: urgent}
spec: {priority: 70, hostGroups: [{name: first}]}
---
apiVersion: sluice.dev/v1alpha1
kind: Queue
metadata: {name: night}
spec: {priority: 10, hostGroups: [{name: first}]}
---
apiVersion: sluice.dev/v1alpha1
kind: Queue
metadata: {name: idle}
spec: {priority: 5, hostGroups: [{name: second}]}
