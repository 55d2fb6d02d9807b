- name: takes its properties, and renders nothing
  properties: {clusters: [local], namespace: staging}
  want:
    objects: {}
