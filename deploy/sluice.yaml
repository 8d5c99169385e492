# Generated from charts/sluice by 'make generate'. Apply crds/ first.
apiVersion: v1
kind: Namespace
metadata:
  name: sluice-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sluice-agent
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: agent
    app.kubernetes.io/instance: "sluice"
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sluice-operator
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: "sluice"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-agent
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: agent
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-operator
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [""], resources: [pods/binding, pods/eviction], verbs: [create]}
  - {apiGroups: [""], resources: [pods/status], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [list, create]}
  - {apiGroups: [""], resources: [services], verbs: [create]}
  - {apiGroups: [""], resources: [limitranges, namespaces, resourcequotas], verbs: [list, watch]}
  - {apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes], verbs: [list, watch, patch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list, watch]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [list, watch]
  - {apiGroups: [sluice.dev], resources: [batchjobs, hostgroups, policies, queues], verbs: [list, watch]}
  - {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [get, delete]}
  - {apiGroups: [sluice.dev], resources: [queues], verbs: [create]}
  - {apiGroups: [sluice.dev], resources: [batchjobs/status, hostgroups/status, policies/status, queues/status], verbs: [patch]}
  - {apiGroups: [sluice.dev], resources: [batchjobs/finalizers], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-query
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: query
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [sluice-operator], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-viewer
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: viewer
    app.kubernetes.io/instance: "sluice"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-user
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: user
    app.kubernetes.io/instance: "sluice"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [create, update, patch, delete, deletecollection]}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-cluster
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: cluster
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [sluice.dev], resources: [hostgroups, policies, queues], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-admin
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: admin
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [sluice.dev], resources: [batchjobs, hostgroups, policies, queues], verbs: ["*"]}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: sluice-agent
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: agent
    app.kubernetes.io/instance: "sluice"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: sluice-agent}
subjects:
  - {kind: ServiceAccount, name: sluice-agent, namespace: "sluice-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: sluice-operator
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: "sluice"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: sluice-operator}
subjects:
  - {kind: ServiceAccount, name: sluice-operator, namespace: "sluice-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: sluice-operator
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [sluice-operator], verbs: [get, update]}
  - {apiGroups: [""], resources: [podtemplates], verbs: [list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [sluice-state], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: sluice-query
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: query
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: sluice-operator
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: "sluice"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: sluice-operator}
subjects:
  - {kind: ServiceAccount, name: sluice-operator, namespace: "sluice-system"}
---
apiVersion: v1
kind: Service
metadata:
  name: sluice-agent
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: agent
    app.kubernetes.io/instance: "sluice"
  annotations:
    prometheus.io/scrape: "true"
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: agent
  ports:
    - {name: metrics, port: 9091, targetPort: metrics}
---
apiVersion: v1
kind: Service
metadata:
  name: sluice-operator
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: "sluice"
  annotations:
    prometheus.io/scrape: "true"
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: operator
  ports:
    - {name: metrics, port: 9090, targetPort: metrics}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: sluice-agent
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: agent
    app.kubernetes.io/instance: "sluice"
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: sluice
      app.kubernetes.io/component: agent
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sluice
        app.kubernetes.io/component: agent
        app.kubernetes.io/instance: "sluice"
    spec:
      serviceAccountName: sluice-agent
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: false
        runAsUser: 0
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - {key: sluice.dev/closed_busy, operator: Exists, effect: NoSchedule}
        - operator: Exists
      containers:
        - name: agent
          image: "localhost/sluice:0.1.0"
          imagePullPolicy: IfNotPresent
          command: [sluice, agent]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - --listen=0.0.0.0:9091
            - --interval=5s
            - --tmp=/node/tmp
            - --pts=/node/pts
            - --cgroups=/node/cgroups
            - --node=$(NODE_NAME)
          env:
            - {name: RUST_LOG, value: "info"}
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          ports:
            - {name: metrics, containerPort: 9091}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 30
            timeoutSeconds: 15
            failureThreshold: 6
          resources:
            limits:
              memory: 64Mi
            requests:
              cpu: 10m
              memory: 16Mi
          volumeMounts:
            - {name: tmp, mountPath: /node/tmp, readOnly: true}
            - {name: terminals, mountPath: /node/pts, readOnly: true}
            - {name: cgroups, mountPath: /node/cgroups}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: terminals, hostPath: {path: /dev/pts, type: Directory}}
        - {name: cgroups, hostPath: {path: /sys/fs/cgroup, type: Directory}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice-operator
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: "sluice"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: sluice
      app.kubernetes.io/component: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sluice
        app.kubernetes.io/component: operator
        app.kubernetes.io/instance: "sluice"
    spec:
      serviceAccountName: sluice-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - {key: sluice.dev/closed_busy, operator: Exists, effect: NoSchedule}
      containers:
        - name: operator
          image: "localhost/sluice:0.1.0"
          imagePullPolicy: IfNotPresent
          command: [sluice, operator]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - --listen=0.0.0.0:9090
            - --start-timeout=2m
            - --max-cluster-am-percent=50
            - --load-interval=5s
            - --load-expiry=30s
            - --reopen-after=30s
            - --host-lost-after=1m
            - --max-stand-ins=100
            - --stand-in-after=10s
            - --runner-image=localhost/sluice:0.1.0
            - --runner-pull-policy=IfNotPresent
          env:
            - {name: RUST_LOG, value: "info"}
            - {name: SLUICE_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: SLUICE_POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          ports:
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
---
apiVersion: v1
kind: PodTemplate
metadata:
  name: default
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: profile
    app.kubernetes.io/instance: "sluice"
template:
  spec:
    enableServiceLinks: false
    securityContext:
      runAsNonRoot: true
      runAsUser: 65534
      seccompProfile: {type: RuntimeDefault}
    containers:
      - name: job
        image: "busybox"
        imagePullPolicy: IfNotPresent
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
          []
    volumes:
      []
