- name: json-merge-patch, then json-patch
  component:
    traits: [{type: json-merge-patch, properties: {spec: {paused: true, template: {spec: {containers: [{name: other, image: b}]}}}}}]
  properties: {operations: [{op: add, path: /spec/template/spec/containers/0/tty, value: true}, {op: remove, path: /spec/paused}]}
  want:
    objects:
      Deployment/api: {spec.paused: null, spec.template.spec: {containers: [{name: other, image: b, tty: true}]}}
