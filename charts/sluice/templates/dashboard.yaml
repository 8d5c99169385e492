{{- if .Values.dashboard.enabled -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: sluice-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "sluice.labelsWith" (dict "root" . "component" "dashboard" "labels" .Values.dashboard.labels) | nindent 4 }}
data:
  {{- /* Grafana's sidecar puts the files of all ConfigMaps in one folder, so each name says whose it is. */}}
  {{- (.Files.Glob "dashboards/*.json").AsConfig | nindent 2 }}
{{- end }}
