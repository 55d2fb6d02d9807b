- name: json-merge-patch, then json-patch
  properties: {spec: {paused: true, template: {spec: {containers: [{name: other, image: b}]}}}}
  traits:
  - type: json-patch
    properties: {operations: [{op: add, path: /spec/template/spec/containers/0/tty, value: true}, {op: remove, path: /spec/paused}]}
  want:
    objects:
      Deployment/api: {spec.paused: null, spec.template.spec: {containers: [{name: other, image: b, tty: true}]}}
