- type: apply-once
  properties: {enable: true, rules: [{selector: {resourceTypes: [Deployment]}, strategy: {path: [spec.replicas], affect: onUpdate}}]}
- type: debug
- type: garbage-collect
  properties: {order: dependency, applicationRevisionLimit: 3, rules: [{selector: {traitTypes: [storage]}, strategy: never, propagation: orphan}]}
- type: override
  properties: {selector: [api], components: [{name: api, properties: {image: b}, traits: [{type: scaler, disable: true}]}]}
- type: read-only
  properties: {rules: [{selector: {resourceNames: [settings]}}]}
- type: replication
  properties: {keys: [east, west], selector: [api]}
- type: resource-update
  properties: {rules: [{selector: {componentNames: [api]}, strategy: {op: replace, recreateFields: [spec.selector]}}]}
- type: shared-resource
  properties: {rules: [{selector: {oamTypes: [TRAIT]}}]}
- type: take-over
  properties: {rules: [{selector: {componentTypes: [worker]}}]}
- type: topology
  properties: {clusters: [local], namespace: staging}
