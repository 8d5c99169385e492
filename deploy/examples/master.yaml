# An application master and its worker. The master starts first and counts towards the queue's maxAMPercent.
# The job ends with its master, and the worker is then deleted.
apiVersion: sluice.dev/v1alpha1
kind: BatchJob
metadata:
  name: application
spec:
  master:
    template:
      spec:
        containers:
          - name: master
            image: busybox
            imagePullPolicy: IfNotPresent
            command: [sh, -c, "echo coordinating; sleep 15"]
            resources:
              requests: {cpu: 100m, memory: 32Mi}
  template:
    spec:
      containers:
        - name: worker
          image: busybox
          imagePullPolicy: IfNotPresent
          command: [sh, -c, "trap exit TERM; echo working; sleep 3600 & wait"]
          resources:
            requests: {cpu: 500m, memory: 64Mi}
