- name: takes its properties, and renders nothing
  properties: {rules: [{selector: {componentNames: [api]}, strategy: {op: replace, recreateFields: [spec.selector]}}]}
  want:
    objects: {}
