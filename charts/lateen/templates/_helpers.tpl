{{- /* `lateen install` renders these templates too, and knows only the functions in internal/install/chart.go. */ -}}

{{- define "lateen.labels" -}}
app.kubernetes.io/name: lateen
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "lateen.selector" -}}
app.kubernetes.io/name: lateen
app.kubernetes.io/component: controller
{{- end }}

{{- define "lateen.pod" -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
priorityClassName: {{ toJson .Values.priorityClassName }}
{{- end }}

{{- define "lateen.container" -}}
image: {{ toJson .Values.image }}
imagePullPolicy: {{ .Values.imagePullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- /* What all webhooks share. The controller fills in the caBundle. */ -}}
{{- define "lateen.webhook" -}}
admissionReviewVersions: [v1]
sideEffects: None
timeoutSeconds: 10
{{- end }}

{{- define "lateen.notController" -}}
- name: not-the-controller
  expression: request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:lateen'
{{- end }}

{{- /* A change of finalizers or owners alone reaches no webhook, so deletion never waits for one. */ -}}
{{- define "lateen.conditions" -}}
{{ include "lateen.notController" . }}
- name: says-something-new
  expression: >-
    oldObject == null
    || ['spec', 'steps', 'mode', 'type', 'properties'].exists(field, object[?field] != oldObject[?field])
    || ['labels', 'annotations'].exists(field, object.metadata[?field].orValue({}) != oldObject.metadata[?field].orValue({}))
{{- end }}

{{- define "lateen.outsideSystem" -}}
namespaceSelector:
  matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ toJson .Release.Namespace }}]}
{{- end }}

{{- define "lateen.definitions" -}}
componentdefinitions, traitdefinitions, policydefinitions, workflowstepdefinitions, workloaddefinitions
{{- end }}
