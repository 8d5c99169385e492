{{- define "sluice.agentClusterRules" }}
{{- if .Values.agent.suspend }}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
{{- end }}
{{- end }}

{{- if .Values.agent.enabled }}
{{- $values := .Values.agent }}
{{- $indices := ($values.indices).directory }}
{{- /* Root owns the cgroup files, so it needs no capability to write them. */}}
{{- $agent := dict "root" . "component" "agent" "placement" $values "asRoot" $values.suspend }}
{{- /* The account stays even without rights: an upgrade that drops serviceAccountName leaves its old alias set. */}}
{{- include "sluice.account" (merge (dict "clusterRules" (include "sluice.agentClusterRules" .)) $agent) }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: sluice-agent
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "sluice.labels" $agent | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "sluice.selector" $agent | nindent 6 }}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels:
        {{- include "sluice.labels" $agent | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: sluice-agent
      automountServiceAccountToken: {{ $values.suspend }}
      {{- include "sluice.podSettings" $agent | nindent 6 }}
      containers:
        - {{ include "sluice.container" $agent | indent 10 | trim }}
          {{- /* A container's own /proc shows the whole node's load, so that needs no mount. */}}
          args:
            - --listen=0.0.0.0:9091
            - --interval={{ $values.interval }}
            - --tmp=/node/tmp
            - --pts=/node/pts
            {{- if $indices }}
            - --indices=/node/indices/{{ $values.indices.file | default "indices" }}
            {{- with $values.indices.expiry }}
            - --indices-expiry={{ . }}
            {{- end }}
            {{- end }}
            {{- if $values.suspend }}
            - --cgroups=/node/cgroups
            - --node=$(NODE_NAME)
            {{- end }}
          env:
            - {name: RUST_LOG, value: {{ quote .Values.logLevel }}}
            {{- if $values.suspend }}
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 9091}
          {{- /* The probes are patient: an overloaded node is where the agent matters most. */}}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 30
            timeoutSeconds: 15
            failureThreshold: 6
          resources:
            {{- toYaml $values.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /node/tmp, readOnly: true}
            {{- if $indices }}
            - {name: indices, mountPath: /node/indices, readOnly: true}
            {{- end }}
            {{- if $values.terminals }}
            - {name: terminals, mountPath: /node/pts, readOnly: true}
            {{- end }}
            {{- if $values.suspend }}
            - {name: cgroups, mountPath: /node/cgroups}
            {{- end }}
      volumes:
        {{- /* It lies on the node's ephemeral storage, whose free space is the index `tmp`. */}}
        - {name: tmp, emptyDir: {}}
        {{- if $indices }}
        {{- /* A mount of the file itself would not follow a new one that is renamed into its place. */}}
        - {name: indices, hostPath: {path: {{ quote $indices }}, type: DirectoryOrCreate}}
        {{- end }}
        {{- if $values.terminals }}
        - {name: terminals, hostPath: {path: /dev/pts, type: Directory}}
        {{- end }}
        {{- if $values.suspend }}
        - {name: cgroups, hostPath: {path: /sys/fs/cgroup, type: Directory}}
        {{- end }}
{{- end }}
