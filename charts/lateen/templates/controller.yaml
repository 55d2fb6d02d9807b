{{- if lt (int .Values.replicas) (int .Values.shards) }}
{{- fail "replicas must be at least shards, since a replica runs one shard" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lateen
  namespace: {{ .Release.Namespace }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels: {{- include "lateen.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "lateen.selector" . | nindent 8 }}
    spec:
      serviceAccountName: lateen
      {{- include "lateen.pod" . | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "lateen.selector" . | nindent 14 }}
      volumes:
        - {name: crash, emptyDir: {medium: Memory, sizeLimit: 4Mi}}
      containers:
        - name: controller
          {{- include "lateen.container" . | nindent 10 }}
          args:
            - --system-definition-namespace={{ .Release.Namespace }}
            - --crash-file=/run/lateen/crash
            - --leader-elect
            - --shards={{ int .Values.shards }}
            {{- if .Values.admission.enabled }}
            - --admission
            - {{ print "--default-user=" .Values.admission.defaultUser | toJson }}
            {{- range .Values.admission.defaultGroups }}
            - {{ print "--default-group=" . | toJson }}
            {{- end }}
            {{- end }}
            {{- with .Values.otlpEndpoint }}
            - {{ print "--otlp-endpoint=" . | toJson }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env: {{ toJson .Values.env }}
          resources: {{ toJson .Values.resources }}
          volumeMounts:
            - {name: crash, mountPath: /run/lateen}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
            - {name: webhooks, containerPort: 9443}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: lateen
  namespace: {{ .Release.Namespace }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
spec:
  selector: {{- include "lateen.selector" . | nindent 4 }}
  ports:
    - {name: webhooks, port: 443, targetPort: webhooks}
    - {name: metrics, port: 8080, targetPort: metrics}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: lateen
  namespace: {{ .Release.Namespace }}
  labels: {{- include "lateen.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "lateen.selector" . | nindent 6 }}
