- name: takes its properties, and renders nothing
  properties: {rules: [{selector: {componentTypes: [worker]}}]}
  want:
    objects: {}
