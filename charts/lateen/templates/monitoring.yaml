{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: lateen
  namespace: {{ .Release.Namespace }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
    {{- range $key, $value := .Values.serviceMonitor.labels }}
    {{ toJson $key }}: {{ toJson $value }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "lateen.labels" . | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: lateen-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
    {{- range $key, $value := .Values.dashboard.labels }}
    {{ toJson $key }}: {{ toJson $value }}
    {{- end }}
data:
  lateen.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
