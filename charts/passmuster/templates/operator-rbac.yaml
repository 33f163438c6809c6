apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: passmuster-operator
  labels:
    {{- include "passmuster.labels" . | nindent 4 }}
rules:
  # Read-only: the operator cannot write to a policy's spec or metadata.
  - apiGroups: [passmuster.dev]
    resources: [qualitypolicies, clusterqualitypolicies, qualitypolicyexceptions, qualitypolicytemplates]
    verbs: [get, list, watch]
  # Their labels, for `match.namespaceSelector`.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  - apiGroups: [passmuster.dev]
    resources: [qualitypolicies/status, clusterqualitypolicies/status, qualitypolicyexceptions/status]
    verbs: [patch]
  # What each team may know of the policies that apply to it.
  - apiGroups: [passmuster.dev]
    resources: [qualityreports]
    verbs: [list, create, update, delete]
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports]
    verbs: [list, create, update, delete]
  - apiGroups: [openreports.io]
    resources: [reports]
    verbs: [list, create, update, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  {{- if not .Values.certManager.enabled }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [passmuster]
    verbs: [get, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: passmuster-operator
  labels:
    {{- include "passmuster.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: passmuster-operator}
subjects:
  - {kind: ServiceAccount, name: passmuster-operator, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "passmuster.metadata" (list . "operator") | nindent 2 }}
rules:
  # The compiled config.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, delete]
  # Leader election, and the scorers' reports.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, update, delete]
  # The credentials that it issues. RBAC cannot limit `create` by name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames:
      - passmuster-ca
      - passmuster-webhook-tls
      - passmuster-scorer-tls
      - passmuster-client-tls
      - passmuster-token
      - passmuster-review-tls
      - passmuster-review-token
    verbs: [get, update]
