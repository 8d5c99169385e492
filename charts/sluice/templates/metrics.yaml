{{- /* Headless, so that Prometheus scrapes every pod instead of whichever one answers. */}}
{{- $ports := dict "operator" 9090 }}
{{- if .Values.agent.enabled }}{{ $_ := set $ports "agent" 9091 }}{{ end }}
{{- range $component, $port := $ports }}
{{- $context := dict "root" $ "component" $component }}
---
apiVersion: v1
kind: Service
metadata:
  name: sluice-{{ $component }}
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{- include "sluice.labels" $context | nindent 4 }}
  {{- with $.Values.metrics.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  clusterIP: None
  selector:
    {{- include "sluice.selector" $context | nindent 4 }}
  ports:
    - {name: metrics, port: {{ $port }}, targetPort: metrics}
{{- end }}
