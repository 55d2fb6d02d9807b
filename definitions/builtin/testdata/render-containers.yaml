- about: command edits the arguments of one container and replaces those of another
  type: webservice
  properties: {image: a, cmd: [old], args: [-a, -b]}
  traits:
  - &sidecar {type: sidecar, properties: {name: side, image: s}}
  - {type: command, properties: {containers: [{addArgs: [-a, -c], delArgs: [-b]}, {containerName: side, command: [run], args: [-z]}]}}
  want:
    Deployment/api:
      spec.template.spec.containers: [{name: api, image: a, command: [old], args: [-a, -c]}, {name: side, image: s, command: [run], args: [-z]}]

- about: command with contrary settings
  traits: [{type: command, properties: {args: [-a], addArgs: [-b]}}]
  error: 'component "api": trait "command": args cannot be given together with addArgs or delArgs'

- about: a container that is not there
  traits: [{type: container-image, properties: {containerName: nope, image: b}}]
  error: 'component "api": trait "container-image": container nope not found'

- about: container-image
  traits: [{type: container-image, properties: {image: b, imagePullPolicy: Never}}]
  want:
    Deployment/api: {spec.template.spec.containers: [{name: api, image: b, imagePullPolicy: Never}]}

- about: container-ports after port
  type: webservice
  properties: {image: a, port: 80}
  traits: [{type: container-ports, properties: {ports: [{containerPort: 80, hostPort: 8080}, {containerPort: 80, protocol: UDP}]}}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.ports: [{containerPort: 80, protocol: TCP, hostPort: 8080}, {containerPort: 80, protocol: UDP}]

- about: env sets, overwrites and removes
  type: worker
  properties: &variables {image: a, env: [{name: KEEP, value: "1"}, {name: SET, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: DROP, value: "3"}]}
  traits: [{type: env, properties: {env: {SET: two, ADD: four}, unset: [DROP]}}]
  want:
    Deployment/api: {spec.template.spec.containers.0.env: [{name: KEEP, value: "1"}, {name: SET, value: two}, {name: ADD, value: four}]}

- about: env replaces
  type: worker
  properties: *variables
  traits: [{type: env, properties: {env: {ONLY: one}, replace: true}}]
  want:
    Deployment/api: {spec.template.spec.containers.0.env: [{name: ONLY, value: one}]}

- about: service-binding
  traits: [{type: service-binding, properties: {envMappings: {HOST: {secret: db}, PASS: {secret: db, key: password}}}}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.env:
      - {name: HOST, valueFrom: {secretKeyRef: {name: db, key: HOST}}}
      - {name: PASS, valueFrom: {secretKeyRef: {name: db, key: password}}}

- about: securitycontext without properties
  traits: [{type: securitycontext}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.securityContext:
        {runAsNonRoot: true, privileged: false, allowPrivilegeEscalation: false, readOnlyRootFilesystem: false, capabilities: {}}

- about: securitycontext that is privileged
  traits: [{type: securitycontext, properties: {privileged: true, runAsUser: 7, dropCapabilities: [ALL]}}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.securityContext:
        {runAsNonRoot: true, runAsUser: 7, privileged: true, allowPrivilegeEscalation: true, readOnlyRootFilesystem: false, capabilities: {drop: [ALL]}}

- about: startup-probe takes a TCP port
  traits: [{type: startup-probe, properties: {tcpSocket: {port: 5432}, failureThreshold: 30}}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.startupProbe:
        {tcpSocket: {port: 5432}, failureThreshold: 30, initialDelaySeconds: 0, periodSeconds: 10, timeoutSeconds: 1, successThreshold: 1}

- about: startup-probe with probes
  traits:
  - *sidecar
  - {type: startup-probe, properties: {probes: [{containerName: side, grpc: {port: 9000}}, {httpGet: {path: /up, port: http}}]}}
  want:
    Deployment/api:
      spec.template.spec.containers.0.startupProbe.httpGet: {path: /up, port: http}
      spec.template.spec.containers.1.startupProbe.grpc: {port: 9000}

- about: startup-probe that probes nothing
  traits: [{type: startup-probe, properties: {periodSeconds: 1}}]
  error: 'component "api": trait "startup-probe": the probe of container api needs one of exec, httpGet, tcpSocket and grpc'

- about: resource with only cpu, after a sidecar
  traits: [*sidecar, {type: resource, properties: {cpu: 0.5}}]
  want:
    Deployment/api:
      spec.template.spec.containers: [{name: api, image: a, resources: {requests: {cpu: 0.5}, limits: {cpu: 0.5}}}, {name: side, image: s}]

- about: resource overwrites what the component set
  type: worker
  properties: {image: a, cpu: "1", memory: 1Gi}
  traits: [{type: resource, properties: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: 2, memory: 1.5Gi, ephemeral-storage: 1Gi}}}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: 2, memory: 1.5Gi, ephemeral-storage: 1Gi}}

- about: lifecycle reaches every container
  traits: [*sidecar, {type: lifecycle, properties: {postStart: {exec: {command: [warm]}}, preStop: {httpGet: {port: 80}}}}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.lifecycle: &hooks {postStart: {exec: {command: [warm]}}, preStop: {httpGet: {port: 80, scheme: HTTP}}}
      spec.template.spec.containers.1.lifecycle: *hooks

- about: sidecar
  type: worker
  properties: &scratch {image: a, volumeMounts: {emptyDir: [{name: logs, mountPath: /logs}]}}
  traits: [{type: sidecar, properties: {name: ship, image: s, cmd: [tail], args: [-f], env: [{name: A, value: b}], volumes: [{name: logs, path: /in, readOnly: true}]}}]
  want:
    Deployment/api:
      spec.template.spec.containers.1:
        {name: ship, image: s, command: [tail], args: [-f], env: [{name: A, value: b}], volumeMounts: [{name: logs, mountPath: /in, readOnly: true}]}

- about: init-container with its default volume, beside other mounts
  type: worker
  properties: *scratch
  traits: [{type: init-container, properties: {name: fetch, image: f, appMountPath: /site, initMountPath: /out, extraVolumeMounts: [{name: logs, mountPath: /l}]}}]
  want:
    Deployment/api:
      spec.template.spec:
        containers: [{name: api, image: a, volumeMounts: [{name: logs, mountPath: /logs}, {name: workdir, mountPath: /site}]}]
        initContainers:
        - {name: fetch, image: f, imagePullPolicy: IfNotPresent, volumeMounts: [{name: workdir, mountPath: /out}, {name: logs, mountPath: /l}]}
        volumes: [{name: logs, emptyDir: {medium: ""}}, {name: workdir, emptyDir: {}}]
