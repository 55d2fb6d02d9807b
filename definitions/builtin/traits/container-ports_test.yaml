- name: container-ports after port
  component: {type: webservice, properties: {image: nginx, port: 80}}
  properties: {ports: [{containerPort: 80, hostPort: 8080}, {containerPort: 80, protocol: UDP}]}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.ports:
        - {containerPort: 80, protocol: TCP, hostPort: 8080}
        - {containerPort: 80, protocol: UDP}
