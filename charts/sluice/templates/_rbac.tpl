{{/*
An account named sluice-COMPONENT, bound to a ClusterRole and a Role of the same name. Takes a dict of `root`,
`component` and `clusterRules` (YAML text), and optionally `namespaceRules` and `annotations`.
*/}}
{{- define "sluice.account" -}}
{{- $name := printf "sluice-%s" .component -}}
apiVersion: v1
kind: ServiceAccount
{{ include "sluice.rbacMetadata" (merge (dict "namespaced" true) .) }}
{{- range $kind, $rules := dict "ClusterRole" .clusterRules "Role" .namespaceRules }}
{{- if $rules }}
{{- $metadata := include "sluice.rbacMetadata" (merge (dict "namespaced" (eq $kind "Role")) $) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
{{ $metadata }}
rules:
  {{- $rules | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote $.root.Release.Namespace }}}
{{- end }}
{{- end }}
{{- end }}

{{- define "sluice.rbacMetadata" -}}
metadata:
  name: sluice-{{ .component }}
  {{- if .namespaced }}
  namespace: {{ quote .root.Release.Namespace }}
  {{- end }}
  labels:
    {{- include "sluice.labels" . | nindent 4 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* RBAC cannot limit `create` by name. */}}
{{- define "sluice.leaseRules" -}}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [sluice-operator], verbs: [get, update]}
{{- end }}
