- name: succeeds without the object, and warns of its outputs
  properties: {apiVersion: v1, kind: ConfigMap, name: flags}
  outputs: {old: 'output.value.data["beta"]', new: output.$returns.value.data.beta}
  want:
    phase: succeeded
    message: failed to get output from...
    warnings: ['...failed to get output from...']
    calls: [output]

- name: gives outputs by the old and the new path
  properties: {apiVersion: v1, kind: ConfigMap, name: flags}
  outputs: {old: 'output.value.data["beta"]', new: output.$returns.value.data.beta}
  objects: [{apiVersion: v1, data: {beta: 'on'}, kind: ConfigMap, metadata: {name: flags, namespace: default}}]
  want: {phase: succeeded, outputs: {new: 'on', old: 'on'}, calls: [output]}
