{{- if (.Values.alerts).enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: sluice
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "sluice.labelsWith" (dict "root" . "component" "alerts" "labels" .Values.alerts.labels) | nindent 4 }}
spec:
  {{- .Files.Get "alerts/sluice.yaml" | replace "docs/runbook.md" (.Values.alerts.runbook | default "docs/runbook.md") | trim | nindent 2 }}
{{- end }}
