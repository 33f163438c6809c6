{{- if .Values.gateway.enabled }}
{{- if not .Values.gateway.upstreams }}
{{- fail "gateway.upstreams is empty; name a provider, as in --set gateway.upstreams.openai=https://api.openai.com/v1" }}
{{- end }}
{{- $known := false }}
{{- range .Values.callers }}
{{- $known = or $known (eq (.commonName | default "") "gateway") }}
{{- end }}
{{- if not $known }}
{{- fail "the gateway shows the install's client certificate, so one of `callers` must have commonName: gateway" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "passmuster.metadata" (list . "gateway") | nindent 2 }}
spec:
  replicas: {{ .Values.gateway.replicas }}
  {{- include "passmuster.deployment" (list . "gateway") | nindent 2 }}
      terminationGracePeriodSeconds: {{ add .Values.gateway.drain.delaySeconds .Values.gateway.drain.timeoutSeconds 10 }}
      # `passmuster gateway` writes Envoy's config and drains it, so both run in one container.
      initContainers:
        - name: envoy
          image: {{ .Values.gateway.envoyImage | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [cp, /usr/local/bin/envoy, /opt/envoy/]
          securityContext:
            runAsUser: 65532
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- with .Values.gateway.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          volumeMounts:
            - {name: envoy, mountPath: /opt/envoy}
      containers:
        - args:
            - gateway
            - --kubernetes
            - --envoy=/opt/envoy/envoy
            - --listen=[::]:10000
            - --probes=[::]:8081
            - --scorer=passmuster-scorer.{{ .Release.Namespace }}.svc:50052
            - --client-tls=/etc/passmuster/tls
            - --drain-delay={{ .Values.gateway.drain.delaySeconds }}
            - --drain-timeout={{ .Values.gateway.drain.timeoutSeconds }}
            {{- range $name, $url := .Values.gateway.upstreams }}
            - {{ print "--upstream=" $name "=" $url | quote }}
            {{- end }}
          {{- include "passmuster.container" (list . "gateway") | nindent 10 }}
            {{- include "passmuster.privateCA.variable" . | nindent 12 }}
          ports:
            - {name: http, containerPort: 10000}
            - {name: probes, containerPort: 8081}
          volumeMounts:
            - {name: envoy, mountPath: /opt/envoy, readOnly: true}
            - {name: tls, mountPath: /etc/passmuster/tls, readOnly: true}
            {{- if .Values.scorer.privateCA }}
            - {name: private-ca, mountPath: /etc/passmuster/ca, readOnly: true}
            {{- end }}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: envoy
          emptyDir: {sizeLimit: 512Mi}
        - name: tls
          secret: {secretName: passmuster-client-tls}
        {{- include "passmuster.privateCA.volume" . | nindent 8 }}
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "passmuster.metadata" (list . "gateway") | nindent 2 }}
spec:
  selector:
    {{- include "passmuster.selector" "gateway" | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "passmuster.metadata" (list . "gateway") | nindent 2 }}
---
# A call's namespace is that of the pod whose address it comes from.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: passmuster-gateway
  labels:
    {{- include "passmuster.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: passmuster-gateway
  labels:
    {{- include "passmuster.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: passmuster-gateway}
subjects:
  - {kind: ServiceAccount, name: passmuster-gateway, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
