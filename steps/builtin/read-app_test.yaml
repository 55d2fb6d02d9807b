- name: succeeds without the Application
  properties: {name: db, namespace: data}
  outputs: {kind: read.value.kind}
  want:
    phase: succeeded
    message: applications "db" not found
    outputs: {kind: Application}
    calls: [read]

- name: reads the Application
  properties: {name: db, namespace: data}
  outputs: {kind: read.value.kind}
  objects: [{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: db, namespace: data}}]
  want: {phase: succeeded, outputs: {kind: Application}, calls: [read]}
