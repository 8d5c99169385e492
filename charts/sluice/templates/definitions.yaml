{{- /*
definitions/ is a link to the repository's crds/, which `helm package` resolves. They are templates because Helm
never upgrades a chart's own crds/. They are kept on uninstall because deleting a CRD deletes every job, and
because jobs written while the policies are absent would go unchecked.
*/}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
---
{{ regexReplaceAll "(?m)^metadata:$" ($.Files.Get $path) "metadata:\n  annotations: {helm.sh/resource-policy: keep}" }}
{{- else }}
{{- fail "definitions/ is empty: copy the chart with `helm package` or `cp -L`, which follow its link to crds/" }}
{{- end }}
{{- end }}
