{{- if .Values.rbac.aggregate }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: passmuster-view
  labels:
    {{- include "passmuster.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [passmuster.dev]
    resources: [qualitypolicies, clusterqualitypolicies, qualitypolicyexceptions, qualitypolicytemplates]
    verbs: [get, list, watch]
  - apiGroups: [passmuster.dev]
    resources: [qualityreports]
    verbs: [get, list, watch]
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports]
    verbs: [get, list, watch]
  - apiGroups: [openreports.io]
    resources: [reports]
    verbs: [get, list, watch]
---
# Cluster policies and templates are left out: they bind every team, so they stay with cluster administrators.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: passmuster-edit
  labels:
    {{- include "passmuster.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [passmuster.dev]
    resources: [qualitypolicies, qualitypolicyexceptions]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
{{- end }}
