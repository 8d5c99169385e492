# Three tasks that start together or not at all. The task of rank 0 collects a line from each of the others.
# Add `tasksPerHost: 1` to spread them, or `singleHost: true` to pack them.
#
#   kubectl logs --selector sluice.dev/job=gather,sluice.dev/rank=0
apiVersion: sluice.dev/v1alpha1
kind: BatchJob
metadata:
  name: gather
spec:
  tasks: 3
  template:
    spec:
      containers:
        - name: main
          image: busybox
          imagePullPolicy: IfNotPresent
          command:
            - sh
            - -c
            # LSB_HOSTS has the tasks' names in order of rank. A name resolves a moment after its task has started.
            - |
              set -- $LSB_HOSTS
              if [ "$SLUICE_RANK" = 0 ]; then
                shift
                for peer; do until nc "$peer" 7000 </dev/null 2>/dev/null; do sleep 1; done; done
              else
                nc -l -p 7000 -e echo "hello from rank $SLUICE_RANK of $SLUICE_TASKS"
              fi
          resources:
            requests: {cpu: 100m, memory: 32Mi}
