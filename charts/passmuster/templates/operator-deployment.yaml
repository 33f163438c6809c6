apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "passmuster.metadata" (list . "operator") | nindent 2 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  {{- include "passmuster.deployment" (list . "operator") | nindent 2 }}
      terminationGracePeriodSeconds: 30
      containers:
        - args:
            - operator
            - --namespace={{ .Release.Namespace }}
            - --webhook=[::]:{{ .Values.webhook.port }}
            - --http=[::]:8081
            - --providers=/etc/passmuster/config/providers.yaml
            {{- if .Values.certManager.enabled }}
            - --external-certificates
            {{- end }}
          {{- include "passmuster.container" (list . "operator") | nindent 10 }}
          lifecycle:
            # Go on serving the webhook until every node has heard that the pod is leaving its Service.
            preStop:
              sleep: {seconds: 5}
          ports:
            - {name: webhook, containerPort: {{ .Values.webhook.port }}}
            - {name: probes, containerPort: 8081}
          volumeMounts:
            - {name: config, mountPath: /etc/passmuster/config, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: passmuster-settings}
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
