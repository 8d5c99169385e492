# Generated from charts/sluice by 'make generate'. Removes Sluice's taints and finalizers once the operator has gone.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sluice-cleanup
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: cleanup
    app.kubernetes.io/instance: "sluice"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-cleanup
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: cleanup
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: sluice-cleanup
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: cleanup
    app.kubernetes.io/instance: "sluice"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: sluice-cleanup}
subjects:
  - {kind: ServiceAccount, name: sluice-cleanup, namespace: "sluice-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: sluice-cleanup
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: cleanup
    app.kubernetes.io/instance: "sluice"
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [sluice-operator], verbs: [get, update]}
  - {apiGroups: [""], resources: [pods], verbs: [delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: sluice-cleanup
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: cleanup
    app.kubernetes.io/instance: "sluice"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: sluice-cleanup}
subjects:
  - {kind: ServiceAccount, name: sluice-cleanup, namespace: "sluice-system"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sluice-cleanup
  namespace: "sluice-system"
  labels:
    app.kubernetes.io/name: sluice
    app.kubernetes.io/component: cleanup
    app.kubernetes.io/instance: "sluice"
spec:
  backoffLimit: 3
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sluice
        app.kubernetes.io/component: cleanup
        app.kubernetes.io/instance: "sluice"
    spec:
      serviceAccountName: sluice-cleanup
      restartPolicy: Never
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
        - name: cleanup
          image: "localhost/sluice:0.1.0"
          imagePullPolicy: IfNotPresent
          command: [sluice, cleanup]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args: [--namespace=sluice-system]
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
