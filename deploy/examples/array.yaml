# One object that runs the elements 1, 3, 5 and 10, two at a time.
#
#   kubectl logs --selector sluice.dev/job=samples,sluice.dev/index=5
#   sluice requeue 'samples[5]'
apiVersion: sluice.dev/v1alpha1
kind: BatchJob
metadata:
  name: samples
spec:
  array: "1-5:2,10%2"
  # An element that exits with 75 runs again, up to maxRetries times.
  requeueExitCodes: [75]
  template:
    spec:
      containers:
        - name: main
          image: busybox
          imagePullPolicy: IfNotPresent
          command: [sh, -c, 'echo "sample $LSB_JOBINDEX of job $LSB_JOBID"']
          resources:
            requests: {cpu: 100m, memory: 32Mi}
