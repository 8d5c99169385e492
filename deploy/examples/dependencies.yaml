# A pipeline: two arrays that go element by element, and a report. `sluice why report` says what it waits for.
apiVersion: sluice.dev/v1alpha1
kind: BatchJob
metadata:
  name: fetch
spec:
  array: "1-2"
  template:
    spec:
      containers:
        - name: main
          image: busybox
          imagePullPolicy: IfNotPresent
          command: [sh, -c, 'echo "fetching part $LSB_JOBINDEX"']
          resources:
            requests: {cpu: 100m, memory: 32Mi}
---
apiVersion: sluice.dev/v1alpha1
kind: BatchJob
metadata:
  name: align
spec:
  array: "1-2"
  # Each element waits for its own counterpart to succeed.
  dependsOn: done(fetch[*])
  template:
    spec:
      containers:
        - name: main
          image: busybox
          imagePullPolicy: IfNotPresent
          command: [sh, -c, 'echo "aligning part $LSB_JOBINDEX"']
          resources:
            requests: {cpu: 100m, memory: 32Mi}
---
apiVersion: sluice.dev/v1alpha1
kind: BatchJob
metadata:
  name: report
spec:
  # `ended` holds however a job ends.
  dependsOn: done(fetch) && ended(align)
  template:
    spec:
      containers:
        - name: main
          image: busybox
          imagePullPolicy: IfNotPresent
          command: [echo, all parts are aligned]
          resources:
            requests: {cpu: 100m, memory: 32Mi}
