# What the user applied next. The sample was taken once shop ran, and the rest waited for approval.
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: note}
spec:
  schematic:
    cue:
      template: 'output: {apiVersion: "v1", kind: "ConfigMap", data: text: "second"}'
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec:
  components:
    - {name: web, type: webservice, externalRevision: web-two, properties: {image: "shop:2"}}
    - {name: note, type: note@v1}
    - name: key
      type: k8s-objects
      properties:
        objects: [{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: two}}]
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: canary}
spec:
  components:
    - {name: front, type: webservice, properties: {image: "front:2", ports: [{port: 8080, expose: true}]}, traits: [{type: scaler, properties: {replicas: 2}}]}
  workflow:
    steps:
      - {name: release, type: canary, properties: {stages: [{weight: 50, approval: true}], settle: 100ms, drain: 100ms}}
---
apiVersion: core.oam.dev/v1alpha1
kind: Workflow
metadata: {name: gated}
steps:
  - {name: greet, type: print-message-in-status, properties: {message: hello}, outputs: [{name: greeting, valueFrom: parameter.message}]}
  - name: read
    type: read-object
    properties: {apiVersion: v1, kind: Secret, name: login, namespace: frozen}
    outputs: [{name: password, valueFrom: output.value.data.password}]
  - {name: ticket, type: ticket, outputs: [{name: ticket, valueFrom: id}]}
  - name: keep
    type: apply-object
    properties:
      value: {apiVersion: v1, kind: Secret, metadata: {namespace: frozen}}
    inputs:
      - {from: context.name, parameterKey: value.metadata.name}
      - {from: greeting, parameterKey: value.stringData.greeting}
      - {from: ticket, parameterKey: value.stringData.ticket}
      - {from: password, parameterKey: value.data.password}
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: gated-app}
spec:
  components: []
  workflow: {ref: gated}
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: halfway}
spec:
  components: []
  workflow:
    steps:
      - {name: applied, type: apply-object, properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: frozen, name: applied}}}}
      - {name: wait, type: suspend}
      - {name: intended, type: apply-object, properties: {value: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: frozen, name: intended}}}}
---
apiVersion: core.oam.dev/v1alpha1
kind: WorkflowRun
metadata: {name: gated-run}
spec: {workflowRef: gated}
---
apiVersion: core.oam.dev/v1alpha1
kind: WorkflowRun
metadata: {name: ended}
spec:
  workflowSpec:
    steps:
      - {name: post, type: request, properties: {method: POST, url: "http://localhost/ended"}}
