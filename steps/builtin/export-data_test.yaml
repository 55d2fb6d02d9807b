- name: writes a ConfigMap by default
  context: {namespace: prod}
  properties: {data: {a: b}}
  want:
    phase: succeeded
    calls: [where, apply.local]
    objects: {ConfigMap/shop: {data: {a: b}}}

- name: writes a Secret in each cluster of a topology
  context: {namespace: prod}
  properties: {data: {a: b}, kind: Secret, name: s, topology: far}
  replies: {where: {returns: {placements: [{cluster: east, namespace: ''}, {cluster: west, namespace: ''}]}}}
  want:
    phase: succeeded
    calls: [where, apply.east, apply.west]
    objects: {'east:Secret/s': {}, 'west:Secret/s': {stringData: {a: b}}}

- name: succeeds in a real cluster
  sandbox: true
  properties: {kind: Secret, data: {a: b}}
  want: {phase: succeeded}
