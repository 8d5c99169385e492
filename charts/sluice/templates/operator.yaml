{{- $values := .Values.operator }}
{{- $operator := dict "root" . "component" "operator" "placement" $values -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sluice-operator
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "sluice.labels" $operator | nindent 4 }}
spec:
  replicas: {{ $values.replicas }}
  selector:
    matchLabels:
      {{- include "sluice.selector" $operator | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "sluice.labels" $operator | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: sluice-operator
      {{- include "sluice.podSettings" $operator | nindent 6 }}
      containers:
        - {{ include "sluice.container" $operator | indent 10 | trim }}
          args:
            - --listen=0.0.0.0:9090
            - --start-timeout={{ $values.startTimeout }}
            - --max-cluster-am-percent={{ $values.maxClusterAMPercent }}
            - --load-interval={{ $values.loadInterval }}
            - --load-expiry={{ $values.loadExpiry }}
            - --reopen-after={{ $values.reopenAfter }}
            - --host-lost-after={{ $values.hostLostAfter }}
            {{- /* An upgrade with --reuse-values may lack these. */}}
            {{- if hasKey $values "maxStandIns" }}
            - --max-stand-ins={{ $values.maxStandIns }}
            {{- end }}
            {{- with $values.standInAfter }}
            - --stand-in-after={{ . }}
            {{- end }}
            - --runner-image={{ include "sluice.image" . }}
            - --runner-pull-policy={{ .Values.image.pullPolicy }}
          env:
            - {name: RUST_LOG, value: {{ quote .Values.logLevel }}}
            - {name: SLUICE_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: SLUICE_POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          ports:
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml $values.resources | nindent 12 }}
