- name: takes its properties, and renders nothing
  properties: {rules: [{selector: {resourceNames: [settings]}}]}
  want:
    objects: {}
