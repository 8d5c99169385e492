{{- /*
Removes Sluice's taints, finalizers and stand-ins once the operator, which would put them back, has gone.
The release's own account has gone by then too, so the hook brings one.
*/}}
{{- define "sluice.cleanupClusterRules" }}
- {apiGroups: [""], resources: [nodes], verbs: [get, list, patch]}
- {apiGroups: [""], resources: [pods], verbs: [list, patch]}
{{- end }}

{{- define "sluice.cleanupNamespaceRules" }}
{{ include "sluice.leaseRules" . }}
- {apiGroups: [""], resources: [pods], verbs: [delete]}
{{- end }}

{{- $hook := dict "helm.sh/hook" "post-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $cleanup := dict "root" . "component" "cleanup" "placement" .Values.operator }}

{{- include "sluice.account" (merge (dict "annotations" $hook
  "clusterRules" (include "sluice.cleanupClusterRules" .)
  "namespaceRules" (include "sluice.cleanupNamespaceRules" .)) $cleanup) }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sluice-cleanup
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "sluice.labels" $cleanup | nindent 4 }}
  annotations:
    {{- toYaml $hook | nindent 4 }}
    helm.sh/hook-weight: "1"
spec:
  backoffLimit: 3
  template:
    metadata:
      labels:
        {{- include "sluice.labels" $cleanup | nindent 8 }}
    spec:
      serviceAccountName: sluice-cleanup
      restartPolicy: Never
      {{- include "sluice.podSettings" $cleanup | nindent 6 }}
      containers:
        - {{ include "sluice.container" $cleanup | indent 10 | trim }}
          args: [--namespace={{ .Release.Namespace }}]
          resources:
            {{- toYaml .Values.operator.resources | nindent 12 }}
