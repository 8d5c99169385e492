{{- define "sluice.userRole" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-{{ .component }}
  labels:
    {{- include "sluice.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ .partOf }}: {{ quote .root.Values.rbac.aggregate }}
{{- end }}

{{- include "sluice.userRole" (dict "root" . "component" "view" "partOf" "view") }}
rules:
  - {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [get, list, watch]}
---
{{ include "sluice.userRole" (dict "root" . "component" "edit" "partOf" "edit") }}
rules:
  - apiGroups: [sluice.dev]
    resources: [batchjobs]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
{{- /* A role of its own, so that it can be bound cluster-wide without showing every namespace's jobs. */}}
{{ include "sluice.userRole" (dict "root" . "component" "queues" "partOf" "view") }}
rules:
  - {apiGroups: [sluice.dev], resources: [hostgroups, policies, queues], verbs: [get, list, watch]}
