# An ordinary pod that goes through a queue. While it waits, `sluice why pod/queued` says why.
apiVersion: v1
kind: Pod
metadata:
  name: queued
  labels:
    sluice.dev/queue: normal
spec:
  schedulerName: sluice
  restartPolicy: Never
  containers:
    - name: main
      image: busybox
      imagePullPolicy: IfNotPresent
      command: [echo, scheduled by Sluice]
      # Sluice cannot change this pod, so a queue that has a memoryLimit needs the limit stated.
      resources:
        requests: {cpu: 100m, memory: 32Mi}
        limits: {memory: 32Mi}
