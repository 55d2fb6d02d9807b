- name: takes its properties, and renders nothing
  properties: {rules: [{selector: {oamTypes: [TRAIT]}}]}
  want:
    objects: {}
