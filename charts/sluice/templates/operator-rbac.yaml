{{- define "sluice.operatorClusterRules" }}
- {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [""], resources: [pods/binding, pods/eviction], verbs: [create]}
- {apiGroups: [""], resources: [pods/status], verbs: [patch]}
- {apiGroups: [""], resources: [events], verbs: [list, create]}
- {apiGroups: [""], resources: [services], verbs: [create]}
- {apiGroups: [""], resources: [limitranges, namespaces, resourcequotas], verbs: [list, watch]}
- {apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes], verbs: [list, watch, patch]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
- {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list, watch]}
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
  verbs: [list, watch]
- {apiGroups: [sluice.dev], resources: [batchjobs, hostgroups, policies, queues], verbs: [list, watch]}
- {apiGroups: [sluice.dev], resources: [batchjobs], verbs: [get, delete]}
- {apiGroups: [sluice.dev], resources: [queues], verbs: [create]}
- {apiGroups: [sluice.dev], resources: [batchjobs/status, hostgroups/status, policies/status, queues/status], verbs: [patch]}
{{- /* Where owner references are checked, as on OpenShift, a pod that blocks its owner's deletion takes this. */}}
- {apiGroups: [sluice.dev], resources: [batchjobs/finalizers], verbs: [update]}
{{- end }}

{{- define "sluice.operatorNamespaceRules" }}
{{ include "sluice.leaseRules" . }}
- {apiGroups: [""], resources: [podtemplates], verbs: [list, watch]}
- {apiGroups: [""], resources: [configmaps], verbs: [create]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [sluice-state], verbs: [get, update]}
{{- end }}

{{- include "sluice.account" (dict "root" . "component" "operator"
  "clusterRules" (include "sluice.operatorClusterRules" .)
  "namespaceRules" (include "sluice.operatorNamespaceRules" .)) }}
