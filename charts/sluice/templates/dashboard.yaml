{{- if .Values.dashboard.enabled -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: sluice-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "sluice.labels" (dict "root" . "component" "dashboard") | nindent 4 }}
    {{- with .Values.dashboard.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  sluice.json: |
    {{- .Files.Get "dashboards/sluice.json" | nindent 4 }}
{{- end }}
