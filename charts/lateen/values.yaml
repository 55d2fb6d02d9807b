# Build it from the Dockerfile, and push it where the cluster can pull it.
image: lateen-controller:0.1.0
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# One replica runs each shard. The rest stand by, and all serve the webhooks.
replicas: 2
shards: 1

admission:
  # Off, every Application acts as cluster-admin.
  enabled: true
  # Stands in for an author who was not recorded. It has no rights until you bind it to a role.
  defaultUser: lateen:unrecorded
  defaultGroups: []
  # Lets those with the roles view, edit and admin use Lateen's kinds.
  aggregateRoles: true

# URL of an OTLP/HTTP collector for traces.
otlpEndpoint: ""
# More flags of lateen-controller, and its environment.
extraArgs: []
env: []

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 2Gi
nodeSelector: {}
tolerations: []
priorityClassName: ""

serviceMonitor:
  enabled: false
  labels: {}
# A ConfigMap for Grafana's sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"
