- name: applies in the default namespace
  properties: {value: {apiVersion: v1, data: {beta: 'on'}, kind: ConfigMap, metadata: {name: flags}}}
  outputs: {namespace: apply.$returns.value.metadata.namespace}
  want:
    phase: succeeded
    outputs: {namespace: default}
    calls: [apply]
    objects: {ConfigMap/flags: {}}
