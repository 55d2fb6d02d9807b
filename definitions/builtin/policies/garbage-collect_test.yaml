- name: takes its properties, and renders nothing
  properties:
    order: dependency
    applicationRevisionLimit: 3
    rules: [{selector: {traitTypes: [storage]}, strategy: never, propagation: orphan}]
  want:
    objects: {}
