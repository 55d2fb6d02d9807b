{{- if .Values.admission.enabled }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: lateen
  labels: {{- include "lateen.labels" . | nindent 4 }}
webhooks:
  - name: owners.attribute.lateen.dev
    {{- include "lateen.webhook" . | nindent 4 }}
    clientConfig: {service: {namespace: {{ .Release.Namespace }}, name: lateen, path: /attribute}}
    reinvocationPolicy: IfNeeded
    matchConditions: {{- include "lateen.conditions" . | nindent 6 }}
    rules:
      - {apiGroups: [core.oam.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [applications, workflowruns]}
  - name: inputs.attribute.lateen.dev
    {{- include "lateen.webhook" . | nindent 4 }}
    clientConfig: {service: {namespace: {{ .Release.Namespace }}, name: lateen, path: /attribute}}
    reinvocationPolicy: IfNeeded
    matchConditions: {{- include "lateen.conditions" . | nindent 6 }}
    {{- include "lateen.outsideSystem" . | nindent 4 }}
    rules:
      - apiGroups: [core.oam.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [workflows, policies, applicationrevisions, {{ include "lateen.definitions" . }}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: lateen
  labels: {{- include "lateen.labels" . | nindent 4 }}
webhooks:
  - name: owners.validate.lateen.dev
    {{- include "lateen.webhook" . | nindent 4 }}
    clientConfig: {service: {namespace: {{ .Release.Namespace }}, name: lateen, path: /validate}}
    matchConditions: {{- include "lateen.conditions" . | nindent 6 }}
    rules:
      - {apiGroups: [core.oam.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [applications, workflowruns]}
  - name: status.validate.lateen.dev
    {{- include "lateen.webhook" . | nindent 4 }}
    clientConfig: {service: {namespace: {{ .Release.Namespace }}, name: lateen, path: /validate}}
    matchConditions: {{- include "lateen.notController" . | nindent 6 }}
      - name: claims-other-objects
        expression: object.?status.?appliedResources.hasValue() && object.?status.?appliedResources != oldObject.?status.?appliedResources
    rules:
      - {apiGroups: [core.oam.dev], apiVersions: ["*"], operations: [UPDATE], resources: [applications/status]}
  - name: reserved.validate.lateen.dev
    {{- include "lateen.webhook" . | nindent 4 }}
    clientConfig: {service: {namespace: {{ .Release.Namespace }}, name: lateen, path: /validate}}
    matchConditions: {{- include "lateen.conditions" . | nindent 6 }}
    {{- include "lateen.outsideSystem" . | nindent 4 }}
    rules:
      - {apiGroups: [core.oam.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [definitionrevisions]}
      - {apiGroups: [cue.oam.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [packages]}
  # A courtesy, so it fails open. It passes over the built-ins, which an upgrade brings before their controller.
  - name: definitions.validate.lateen.dev
    {{- include "lateen.webhook" . | nindent 4 }}
    clientConfig: {service: {namespace: {{ .Release.Namespace }}, name: lateen, path: /validate}}
    failurePolicy: Ignore
    matchConditions: {{- include "lateen.conditions" . | nindent 6 }}
      - name: not-built-in
        expression: request.namespace != '{{ .Release.Namespace }}' || object.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') != 'lateen'
    rules:
      - {apiGroups: [core.oam.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [{{ include "lateen.definitions" . }}]}
{{- end }}
