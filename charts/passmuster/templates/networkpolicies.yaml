{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $callers := $policy.gateways }}
{{- if and $callers .Values.gateway.enabled }}
{{- $callers = append $callers (dict "podSelector" (dict "matchLabels" (include "passmuster.selector" "gateway" | fromYaml))) }}
{{- end }}
{{- $scorer := list (list $callers "grpc" "grpc-mtls" "http") (list $policy.monitoring "probes") }}
{{- $operator := list (list $policy.apiServer "webhook") (list $policy.monitoring "probes") }}
{{- $gateway := list (list $policy.applications "http") (list $policy.monitoring "probes") }}
{{- range $component := include "passmuster.components" . | splitList " " }}
{{- $rules := get (dict "scorer" $scorer "operator" $operator "gateway" $gateway) $component }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "passmuster.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "passmuster.selector" $component | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    {{- /* A rule is its peers, then its ports. */}}
    {{- range $rules }}
    - ports:
        {{- range rest . }}
        - {port: {{ . }}, protocol: TCP}
        {{- end }}
      {{- with first . }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
