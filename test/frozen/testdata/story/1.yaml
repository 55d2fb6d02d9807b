# What a user applied first. Every sample depends on it: add to the story, and change nothing.
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {password: correcthorse}
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: note}
spec:
  schematic:
    cue:
      template: 'output: {apiVersion: "v1", kind: "ConfigMap", data: text: "first"}'
---
apiVersion: core.oam.dev/v1beta1
kind: WorkflowStepDefinition
metadata: {name: ticket}
spec:
  schematic:
    cue:
      template: |
        import (
        	"vela/builtin"
        	"vela/http"
        )
        open: http.#Do & {$params: {method: "POST", url: "http://localhost/tickets"}}
        approval: builtin.#Suspend & {$params: {}}
        id: open.$returns.body
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec:
  components:
    - {name: web, type: webservice, externalRevision: web-one, properties: {image: "shop:1"}}
    - {name: note, type: note@v1}
    - name: key
      type: k8s-objects
      properties:
        objects: [{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: one}}]
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: canary}
spec:
  components:
    - {name: front, type: webservice, properties: {image: "front:1", ports: [{port: 8080, expose: true}]}, traits: [{type: scaler, properties: {replicas: 2}}]}
  workflow:
    steps:
      - {name: release, type: canary, properties: {stages: [{weight: 50, approval: true}], settle: 100ms, drain: 100ms}}
