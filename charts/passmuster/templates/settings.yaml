apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "passmuster.metadata" (list . "settings") | nindent 2 }}
data:
  providers.yaml: |
    {{- include "passmuster.providersFile" . | nindent 4 }}
  callers.yaml: |
    {{- $callers := dict }}
    {{- range $name, $caller := .Values.callers }}
    {{- $entry := omit $caller "secretKeyRef" }}
    {{- if $caller.secretKeyRef }}
    {{- $_ := set $entry "tokenFile" (print "/etc/passmuster/tokens/" $name) }}
    {{- end }}
    {{- $_ := set $callers $name $entry }}
    {{- end }}
    {{- dict "callers" $callers | toYaml | nindent 4 }}
  gateways.yaml: |
    {{- toYaml .Values.gateways | nindent 4 }}
