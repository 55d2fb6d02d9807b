{{- /* Once the controller is gone, nothing else would ever remove its finalizers. */ -}}
{{- define "lateen.hook" -}}
name: lateen-uninstall
labels: {{- include "lateen.labels" . | nindent 2 }}
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "lateen.hook" . | nindent 2 }}
  namespace: {{ .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "lateen.hook" . | nindent 2 }}
rules:
  - {apiGroups: [core.oam.dev], resources: [applications, resourcetrackers], verbs: [get, list, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "lateen.hook" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: lateen-uninstall}
subjects:
  - {kind: ServiceAccount, name: lateen-uninstall, namespace: {{ .Release.Namespace }}}
---
apiVersion: batch/v1
kind: Job
metadata: {{- include "lateen.hook" . | nindent 2 }}
    helm.sh/hook-weight: "1"
  namespace: {{ .Release.Namespace }}
spec:
  backoffLimit: 3
  template:
    spec:
      serviceAccountName: lateen-uninstall
      restartPolicy: Never
      {{- include "lateen.pod" . | nindent 6 }}
      containers:
        - name: release-finalizers
          {{- include "lateen.container" . | nindent 10 }}
          args:
            - --system-definition-namespace={{ .Release.Namespace }}
            - --release-finalizers
