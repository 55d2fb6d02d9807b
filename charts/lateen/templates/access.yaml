apiVersion: v1
kind: ServiceAccount
metadata:
  name: lateen
  namespace: {{ .Release.Namespace }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
{{- $role := "cluster-admin" }}
{{- if .Values.admission.enabled }}
{{- $role = "lateen" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lateen
  labels: {{- include "lateen.labels" . | nindent 4 }}
rules:
  # Applications may manage any kind, and watches are shared.
  - {apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}
  # Managed objects are written as their owner's authors.
  - {apiGroups: [""], resources: [users, groups, serviceaccounts], verbs: [impersonate]}
  - {apiGroups: [authentication.k8s.io], resources: ["*"], verbs: [impersonate]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  # Bookkeeping: status, revisions, trackers, the runs' contexts and Events.
  - {apiGroups: [core.oam.dev], resources: ["*"], verbs: [create, update, patch, delete]}
  - {apiGroups: [""], resources: [configmaps, secrets], verbs: [create, update, delete]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [lateen]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lateen
  namespace: {{ .Release.Namespace }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lateen
  namespace: {{ .Release.Namespace }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: lateen}
subjects:
  - {kind: ServiceAccount, name: lateen, namespace: {{ .Release.Namespace }}}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lateen:{{ $role }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role }}}
subjects:
  - {kind: ServiceAccount, name: lateen, namespace: {{ .Release.Namespace }}}
