apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "passmuster.metadata" (list . "scorer") | nindent 2 }}
spec:
  {{- if not .Values.scorer.autoscaling.enabled }}
  replicas: {{ .Values.scorer.replicas }}
  {{- end }}
  {{- include "passmuster.deployment" (list . "scorer") | nindent 2 }}
      terminationGracePeriodSeconds: {{ add .Values.scorer.drain.delaySeconds .Values.scorer.drain.timeoutSeconds 10 }}
      containers:
        - args:
            - serve
            - --kubernetes
            - --namespace={{ .Release.Namespace }}
            - --grpc=[::]:50051
            - --grpc-mtls=[::]:50052
            - --http=[::]:8080
            - --probes=[::]:8081
            - --tls-cert=/etc/passmuster/tls/tls.crt
            - --tls-key=/etc/passmuster/tls/tls.key
            - --client-ca=/etc/passmuster/tls/ca.crt
            - --callers=/etc/passmuster/config/callers.yaml
            - --providers=/etc/passmuster/config/providers.yaml
            - --gateways=/etc/passmuster/config/gateways.yaml
            - --timeout={{ .Values.scorer.timeoutSeconds }}
            - --max-connection-age={{ .Values.scorer.connectionAgeSeconds }}
            - --drain-delay={{ .Values.scorer.drain.delaySeconds }}
            - --drain-timeout={{ .Values.scorer.drain.timeoutSeconds }}
            {{- with .Values.scorer.defaultNamespace }}
            - --default-namespace={{ . }}
            {{- end }}
          {{- include "passmuster.container" (list . "scorer") | nindent 10 }}
            {{- range $kind, $endpoints := set (pick .Values "providers" "models") "sinks" (include "passmuster.sinks" . | fromYaml) }}
            {{- range $name, $endpoint := $endpoints }}
            {{- with $endpoint.secretKeyRef }}
            - name: {{ include "passmuster.keyVariable" (list $kind $name) }}
              valueFrom:
                secretKeyRef: {{ toJson . }}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- include "passmuster.privateCA.variable" . | nindent 12 }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: grpc-mtls, containerPort: 50052}
            - {name: http, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          volumeMounts:
            - {name: config, mountPath: /etc/passmuster/config, readOnly: true}
            - {name: tls, mountPath: /etc/passmuster/tls, readOnly: true}
            - {name: tokens, mountPath: /etc/passmuster/tokens, readOnly: true}
            {{- if .Values.scorer.privateCA }}
            - {name: private-ca, mountPath: /etc/passmuster/ca, readOnly: true}
            {{- end }}
            {{- range $name, $model := .Values.models }}
            {{- if $model.volume }}
            - {name: model-{{ sha256sum $name | trunc 8 }}, mountPath: {{ print "/models/" $name | quote }}, readOnly: true}
            {{- end }}
            {{- end }}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: passmuster-settings}
        - name: tls
          secret: {secretName: passmuster-scorer-tls}
        # Files, unlike variables, follow their Secret, so a token is rotated without a restart.
        - name: tokens
          projected:
            sources:
              {{- range $name, $caller := .Values.callers }}
              {{- with $caller.secretKeyRef }}
              - secret:
                  name: {{ .name | quote }}
                  # Otherwise one deleted Secret would keep every token in this volume as it was.
                  optional: true
                  items:
                    - {key: {{ .key | quote }}, path: {{ $name | quote }}}
              {{- end }}
              {{- end }}
        {{- include "passmuster.privateCA.volume" . | nindent 8 }}
        {{- range $name, $model := .Values.models }}
        {{- with $model.volume }}
        - name: model-{{ sha256sum $name | trunc 8 }}
          {{- toYaml . | nindent 10 }}
        {{- end }}
        {{- end }}
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
