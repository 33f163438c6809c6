{{- with .Values.scorer.autoscaling }}
{{- if .enabled }}
{{- if gt (int $.Values.scorer.replicas) (int .maxReplicas) }}
{{- fail "scorer.replicas is the autoscaler's minimum, so it cannot be above scorer.autoscaling.maxReplicas" }}
{{- end }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "passmuster.metadata" (list $ "scorer") | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: passmuster-scorer}
  minReplicas: {{ $.Values.scorer.replicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        {{- if .targetCPUUtilization }}
        target: {type: Utilization, averageUtilization: {{ .targetCPUUtilization }}}
        {{- else }}
        target: {type: AverageValue, averageValue: {{ .targetCPU | quote }}}
        {{- end }}
{{- end }}
{{- end }}
