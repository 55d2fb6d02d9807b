# Every field of KubeVela's Application, none at its zero value unless it is always written.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop, namespace: prod, generation: 3, annotations: {app.oam.dev/publishVersion: "1.2"}}
spec:
  components:
    - name: web
      type: webservice@v2
      externalRevision: web-blue
      properties: {image: "shop:1.2", id: 9007199254740993, ratio: 0.5, nothing: null, html: "<a>&"}
      dependsOn: [db]
      inputs: [{from: host, parameterKey: "env[0].value"}]
      outputs: [{name: port, valueFrom: output.spec.port}]
      traits: [{type: scaler, properties: {replicas: 2}}, {type: nocalhost}]
      scopes: {healthscopes.core.oam.dev: all}
  policies: [{name: keep, type: garbage-collect, properties: {keepLegacyResource: true}}, {type: debug}]
  workflow:
    ref: shared
    mode: {steps: StepByStep, subSteps: DAG}
    steps:
      - name: release
        type: step-group
        meta: {alias: Release}
        if: always
        timeout: 5m
        dependsOn: [check]
        mode: StepByStep
        subSteps:
          - name: deploy
            type: deploy
            properties: {policies: [keep]}
            inputs: [{from: port}]
            outputs: [{name: done, valueFrom: "true"}]
status:
  status: running
  observedGeneration: 3
  conditions: [{type: Ready, status: "True", reason: ReconcileSuccess, message: fine, lastTransitionTime: "2026-05-01T10:00:00Z"}]
  latestRevision: {name: shop-v3, revision: 3, revisionHash: 5f1c0a77e2b9d340}
  workflowRestartScheduledAt: "2026-05-02T10:00:00Z"
  components: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  policy: [{name: keep, type: garbage-collect, status: {seen: 1}}]
  appliedApplicationPolicies: [{name: labels, namespace: vela-system, applied: true, source: global, labelsCount: 2}]
  applicationPoliciesConfigMap: shop-policies
  appliedResources: [{cluster: east, creator: workflow, apiVersion: apps/v1, kind: Deployment, namespace: prod, name: web}]
  services:
    - name: web
      namespace: prod
      cluster: east
      env: live
      workloadDefinition: {apiVersion: apps/v1, kind: Deployment}
      healthy: false
      workloadHealthy: true
      message: "Ready:2/2"
      details: {ready: "2"}
      traits: [{type: scaler, healthy: false, pending: true, message: waiting, details: {a: b}}]
      scopes: [{kind: HealthScope, name: all}]
  workflow:
    appRevision: "1.2"
    mode: StepByStep-DAG
    status: succeeded
    message: done
    suspend: false
    suspendState: paused
    terminated: false
    finished: true
    contextBackend: {name: workflow-shop-context, namespace: prod}
    startTime: "2026-05-01T09:59:00Z"
    endTime: "2026-05-01T10:00:00Z"
    steps:
      - id: k3j9x0a1bc
        name: release
        type: step-group
        phase: succeeded
        firstExecuteTime: "2026-05-01T09:59:00Z"
        lastExecuteTime: "2026-05-01T10:00:00Z"
        subSteps: [{id: p0q8r7s6tu, name: deploy, type: deploy, phase: failed, reason: Timeout, message: late}]
