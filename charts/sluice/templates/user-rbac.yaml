{{- define "sluice.userRole" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sluice-{{ .component }}
  labels:
    {{- include "sluice.labels" . | nindent 4 }}
    {{- with .partOf }}
    rbac.authorization.k8s.io/aggregate-to-{{ . }}: {{ quote $.root.Values.rbac.aggregate }}
    {{- end }}
rules:
{{- end }}

{{- define "sluice.jobRules" }}
  - {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
{{- end }}

{{- include "sluice.userRole" (dict "root" . "component" "viewer" "partOf" "view") }}
{{- include "sluice.jobRules" . }}
---
{{ include "sluice.userRole" (dict "root" . "component" "user" "partOf" "edit") }}
{{- include "sluice.jobRules" . }}
  - {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [create, update, patch, delete, deletecollection]}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
---
{{- /* A role of its own, so that it can be bound cluster-wide without showing every namespace's jobs. */}}
{{ include "sluice.userRole" (dict "root" . "component" "cluster") }}
  - {apiGroups: [sluice.dev], resources: [hostgroups, policies, queues], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list]}
---
{{ include "sluice.userRole" (dict "root" . "component" "admin") }}
{{- include "sluice.jobRules" . }}
  - {apiGroups: [sluice.dev], resources: [batchjobs, hostgroups, policies, queues], verbs: ["*"]}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, patch]}
