{{- if .Values.monitoring.serviceMonitor.enabled }}
{{- range $component := include "passmuster.components" . | splitList " " }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "passmuster.metadata" (list $ (print $component "-metrics")) | nindent 2 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  selector:
    {{- include "passmuster.selector" $component | nindent 4 }}
  ports:
    - {name: metrics, port: 8081, targetPort: probes}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "passmuster.monitoringMetadata" (list . "metrics") | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "passmuster.selector" "metrics" | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.monitoring.serviceMonitor.interval }}
      # Keeps the metrics' own `namespace` label, which is the caller's and not the pod's.
      honorLabels: true
{{- end }}
{{- if .Values.monitoring.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "passmuster.monitoringMetadata" (list . "alerts") | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "passmuster.monitoringMetadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  passmuster.json: {{ .Files.Get "files/dashboard.yaml" | fromYaml | toJson | quote }}
{{- end }}
