{{- /* The application profile of `command` jobs that name none. */}}
{{- if .Values.profile.enabled }}
{{- with .Values.profile -}}
apiVersion: v1
kind: PodTemplate
metadata:
  name: default
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{- include "sluice.labels" (dict "root" $ "component" "profile") | nindent 4 }}
template:
  spec:
    enableServiceLinks: false
    securityContext:
      runAsNonRoot: true
      runAsUser: {{ int64 .runAsUser }}
      seccompProfile: {type: RuntimeDefault}
    containers:
      - name: job
        image: {{ quote .image }}
        imagePullPolicy: IfNotPresent
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
          {{- toYaml .volumeMounts | nindent 10 }}
    volumes:
      {{- toYaml .volumes | nindent 6 }}
{{- end }}
{{- end }}
