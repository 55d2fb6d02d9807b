apiVersion: core.oam.dev/v1beta1
kind: ResourceTracker
metadata: {name: shop-v3-prod, finalizers: [resourcetracker.core.oam.dev/finalizer]}
spec:
  type: versioned
  applicationGeneration: 3
  managedResources:
    - cluster: east
      creator: workflow
      apiVersion: example.test/v1
      kind: Widget
      namespace: prod
      name: web
      component: web
      trait: widget
      raw: {apiVersion: example.test/v1, kind: Widget, metadata: {name: web}, spec: {id: 9007199254740993}}
    - {apiVersion: v1, kind: ConfigMap, namespace: prod, name: old, deleted: true, skipGC: true}
