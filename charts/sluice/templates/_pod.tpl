{{/*
What the operator, the agent and the clean-up job share. Each template takes a dict of `root` (the chart's
context) and `component`. Objects have fixed names, since a cluster can have only one Sluice.
*/}}

{{/* The operator finds its agents by these two labels. */}}
{{- define "sluice.selector" -}}
app.kubernetes.io/name: sluice
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{- define "sluice.labels" -}}
{{ include "sluice.selector" . }}
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
{{- end }}

{{/* Also takes `labels`, which come first. */}}
{{- define "sluice.labelsWith" -}}
{{ merge (dict) (.labels | default dict) (include "sluice.labels" . | fromYaml) | toYaml }}
{{- end }}

{{/* Also takes `placement`: the values that say where the pod runs, and optionally `asRoot`. */}}
{{- define "sluice.podSettings" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: {{ not .asRoot }}
  runAsUser: {{ if .asRoot }}0{{ else }}65532{{ end }}
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
nodeSelector:
  {{- merge (dict) (.placement.nodeSelector | default dict) (dict "kubernetes.io/os" "linux") | toYaml | nindent 2 }}
tolerations:
  - {key: sluice.dev/closed_busy, operator: Exists, effect: NoSchedule}
  {{- with .placement.tolerations }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with .placement.affinity }}
affinity:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with .placement.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}
{{- with .root.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes the chart's context itself. */}}
{{- define "sluice.image" -}}
{{ .Values.image.repository }}:{{ toString .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "sluice.container" -}}
{{- $image := .root.Values.image -}}
name: {{ .component }}
image: {{ include "sluice.image" .root | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
command: [sluice, {{ .component }}]
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
