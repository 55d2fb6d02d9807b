- name: takes its properties, and renders nothing
  properties: {enable: true, rules: [{selector: {resourceTypes: [Deployment]}, strategy: {path: [spec.replicas], affect: onUpdate}}]}
  want:
    objects: {}
