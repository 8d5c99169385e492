apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-view
  labels:
    {{- include "sluice.labels" (dict "root" . "component" "view") | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: {{ quote .Values.rbac.aggregate }}
rules:
  - {apiGroups: [sluice.dev], resources: [batchjobs, hostgroups, queues], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-edit
  labels:
    {{- include "sluice.labels" (dict "root" . "component" "edit") | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: {{ quote .Values.rbac.aggregate }}
rules:
  - apiGroups: [sluice.dev]
    resources: [batchjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
