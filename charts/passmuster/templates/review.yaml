{{- if .Values.review.enabled }}
{{- $review := .Values.review }}
{{- $sqlite := not $review.database.secretKeyRef }}
{{- if and $sqlite (gt (int $review.replicas) 1) }}
{{- fail "more than one replica of the review page needs PostgreSQL; set review.database.secretKeyRef" }}
{{- end }}
{{- if and $review.url (not (and $review.groups $review.oidc.secretKeyRef)) }}
{{- fail "review.url needs sign-in; set review.oidc and review.groups" }}
{{- end }}
{{- if and (not $review.url) (or $review.oidc.issuer $review.groups) }}
{{- fail "sign-in needs review.url, where browsers reach the page" }}
{{- end }}
{{- $spec := include "passmuster.deployment" (list . "review") | fromYaml }}
{{- $_ := merge $spec.template.spec (include "passmuster.review.pod" . | fromYaml) }}
{{- $_ := set $spec "replicas" $review.replicas }}
{{- if $sqlite }}
{{- $_ := set $spec "strategy" (dict "type" "Recreate") }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "passmuster.metadata" (list . "review") | nindent 2 }}
spec:
  {{- toYaml $spec | nindent 2 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "passmuster.metadata" (list . "review") | nindent 2 }}
spec:
  selector:
    {{- include "passmuster.selector" "review" | nindent 4 }}
  ports:
    - {name: sink, port: 8443, targetPort: sink}
    - {name: http, port: 80, targetPort: http}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "passmuster.metadata" (list . "review") | nindent 2 }}
---
# It reads a policy to try changes on it, and can change none.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: passmuster-review
  labels:
    {{- include "passmuster.labels" . | nindent 4 }}
rules:
  - apiGroups: [passmuster.dev]
    resources: [qualitypolicies, clusterqualitypolicies, qualitypolicytemplates]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: passmuster-review
  labels:
    {{- include "passmuster.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: passmuster-review}
subjects:
  - {kind: ServiceAccount, name: passmuster-review, namespace: {{ .Release.Namespace | quote }}}
{{- if $sqlite }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "passmuster.metadata" (list . "review") | nindent 2 }}
  annotations:
    # Marks are people's work, so they outlive the release.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with $review.database.storageClassName }}
  storageClassName: {{ . | quote }}
  {{- end }}
  resources:
    requests: {storage: {{ $review.database.size | quote }}}
{{- end }}
{{- if .Values.certManager.enabled }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "passmuster.metadata" (list . "review") | nindent 2 }}
spec:
  secretName: passmuster-review-tls
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {kind: Issuer, name: passmuster-ca}
  usages: [digital signature, server auth]
  dnsNames: [passmuster-review.{{ .Release.Namespace }}.svc]
{{- end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "passmuster.metadata" (list . "review") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "passmuster.selector" "review" | nindent 6 }}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egress }}, Egress{{ end }}]
  ingress:
    - ports: [{port: http, protocol: TCP}]
    - ports: [{port: sink, protocol: TCP}]
      from:
        - podSelector:
            matchLabels:
              {{- include "passmuster.selector" "scorer" | nindent 14 }}
  {{- with .Values.networkPolicy.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
