- name: env sets, overwrites and removes
  component:
    type: worker
    properties:
      image: nginx
      env: [{name: KEEP, value: '1'}, {name: SET, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: DROP, value: '3'}]
  properties: {env: {SET: two, ADD: four}, unset: [DROP]}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.env: [{name: KEEP, value: '1'}, {name: SET, value: two}, {name: ADD, value: four}]

- name: env replaces
  component:
    type: worker
    properties:
      image: nginx
      env: [{name: KEEP, value: '1'}, {name: SET, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: DROP, value: '3'}]
  properties: {env: {ONLY: one}, replace: true}
  want:
    objects: {Deployment/api: {spec.template.spec.containers.0.env: [{name: ONLY, value: one}]}}
