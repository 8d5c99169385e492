{{- if (.Values.podMonitor).enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: sluice
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "sluice.labelsWith" (dict "root" . "component" "monitor" "labels" .Values.podMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: sluice
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [operator, agent]}
  podMetricsEndpoints:
    - port: metrics
      {{- with .Values.podMonitor.interval }}
      interval: {{ . }}
      {{- end }}
      {{- /* An agent's series do not name its node. The label `host` would displace the operator's own. */}}
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: node}
{{- end }}
