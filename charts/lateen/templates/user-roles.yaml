{{- /* Without admission, to write an Application is to be cluster-admin, so nobody is given that. */ -}}
{{- if .Values.admission.enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lateen:view
  labels: {{- include "lateen.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "{{ .Values.admission.aggregateRoles }}"
rules:
  - apiGroups: [core.oam.dev]
    resources: [applications, workflowruns, workflows, policies, applicationrevisions, definitionrevisions, {{ include "lateen.definitions" . }}]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lateen:edit
  labels: {{- include "lateen.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "{{ .Values.admission.aggregateRoles }}"
rules:
  - apiGroups: [core.oam.dev]
    resources: [applications, workflowruns, workflows, policies, {{ include "lateen.definitions" . }}]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  # A run is suspended, resumed and restarted through its status.
  - {apiGroups: [core.oam.dev], resources: [applications/status, workflowruns/status], verbs: [get, update, patch]}
{{- end }}
