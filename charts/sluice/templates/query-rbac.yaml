{{- /* The query API shows every namespace's job names and sizes, so nobody is bound to these two. */}}
{{- $query := dict "root" . "component" "query" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "sluice.rbacMetadata" $query }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [sluice-operator], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "sluice.rbacMetadata" (merge (dict "namespaced" true) $query) }}
rules:
  - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
