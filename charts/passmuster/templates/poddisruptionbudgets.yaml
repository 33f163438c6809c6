{{- range $component := include "passmuster.components" . | splitList " " }}
{{- with (get $.Values $component).disruptionBudget }}
{{- if .enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "passmuster.metadata" (list $ $component) | nindent 2 }}
spec:
  maxUnavailable: {{ .maxUnavailable }}
  # A pod that serves nothing must not hold up a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "passmuster.selector" $component | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
