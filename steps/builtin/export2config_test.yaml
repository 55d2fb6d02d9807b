- name: writes in the workflow's namespace
  context: {namespace: prod}
  properties: {configName: c, data: {a: b}}
  want:
    phase: succeeded
    calls: [apply]
    objects: {ConfigMap/c: {data: {a: b}}}

- name: writes in another cluster and namespace
  properties: {cluster: east, configName: c, data: {a: b}, namespace: dev}
  want:
    phase: succeeded
    calls: [apply]
    objects: {'east:ConfigMap/dev/c': {data: {a: b}}}

- name: succeeds in a real cluster
  sandbox: true
  properties: {configName: flags, data: {a: b}}
  want: {phase: succeeded}
