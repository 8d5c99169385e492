# A job in the default queue.
#
#   kubectl apply -f deploy/examples/hello.yaml
#   kubectl wait --for=condition=Complete batchjob/hello
#   kubectl logs --selector sluice.dev/job=hello
apiVersion: sluice.dev/v1alpha1
kind: BatchJob
metadata:
  name: hello
spec:
  template:
    spec:
      containers:
        - name: hello
          image: busybox
          imagePullPolicy: IfNotPresent
          command: [echo, hello from Sluice]
          resources:
            requests: {cpu: 100m, memory: 32Mi}
