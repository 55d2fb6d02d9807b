- name: daemon keeps the protocol of an exposed port
  properties: {image: nginx, ports: [{port: 53, protocol: UDP, expose: true}, {port: 53, expose: true}, {port: 514, protocol: UDP}]}
  want:
    objects:
      DaemonSet/api:
        spec.template.spec.containers.0.ports:
        - {name: port-53-udp, containerPort: 53, protocol: UDP}
        - {name: port-53, containerPort: 53, protocol: TCP}
        - {name: port-514, containerPort: 514, protocol: UDP}
      Service/api:
        spec.ports: [{name: port-53-udp, port: 53, targetPort: 53, protocol: UDP}, {name: port-53, port: 53, targetPort: 53}]

- name: daemon with an ExternalName Service
  properties: {image: nginx, exposeType: ExternalName, externalName: db.example, ports: [{port: 80, expose: true}]}
  want:
    objects: {Service/api: {spec.type: ExternalName, spec.externalName: db.example}}

- name: a DaemonSet that nobody has looked at
  properties: {image: nginx}
  want: {healthy: false, message: 'Ready:0/0'}

- name: a DaemonSet on all its nodes
  properties: {image: nginx}
  live:
    DaemonSet/api:
      status:
        observedGeneration: 2
        desiredNumberScheduled: 3
        currentNumberScheduled: 3
        updatedNumberScheduled: 3
        numberReady: 3
      metadata: {generation: 2}
  want: {healthy: true, message: 'Ready:3/3'}
