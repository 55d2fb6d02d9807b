- name: resource with only cpu, after a sidecar
  properties: {name: side, image: s}
  traits: [{type: resource, properties: {cpu: 0.5}}]
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers:
        - {name: api, image: nginx, resources: {requests: {cpu: 0.5}, limits: {cpu: 0.5}}}
        - {name: side, image: s}

- name: sidecar
  component: {type: worker, properties: {image: nginx, volumeMounts: {emptyDir: [{name: logs, mountPath: /logs}]}}}
  properties:
    name: ship
    image: s
    cmd: [tail]
    args: [-f]
    env: [{name: A, value: b}]
    volumes: [{name: logs, path: /in, readOnly: true}]
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.1:
          name: ship
          image: s
          command: [tail]
          args: [-f]
          env: [{name: A, value: b}]
          volumeMounts: [{name: logs, mountPath: /in, readOnly: true}]
