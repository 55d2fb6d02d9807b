- about: webservice with only an image
  type: webservice
  properties: {image: a}
  want:
    Deployment/api:
      apiVersion: apps/v1
      spec:
        selector: {matchLabels: {app.oam.dev/component: api}}
        template:
          metadata: {labels: &owner {app.oam.dev/component: api, app.oam.dev/name: shop}}
          spec: {containers: [{name: api, image: a}]}

- about: webservice with most settings
  type: webservice
  properties:
    image: a
    imagePullPolicy: Always
    imagePullSecrets: [registry]
    cmd: [serve]
    args: [--fast]
    env: &env [{name: A, value: b}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
    cpu: 100m
    memory: 64Mi
    limit: {cpu: "1"}
    labels: {tier: front}
    annotations: {note: hello}
    addRevisionLabel: true
    hostAliases: &aliases [{ip: 192.0.2.1, hostnames: [db]}]
    readinessProbe: {httpGet: {path: /up, port: 8080}, periodSeconds: 5}
    exposeType: NodePort
    ports: [{port: 80, containerPort: 8080, expose: true, nodePort: 30080}, {port: 53, protocol: UDP, expose: true}, {port: 9090, name: metrics}]
  want:
    Deployment/api:
      spec.template:
        metadata:
          labels: {<<: *owner, tier: front, app.oam.dev/revision: api-v7}
          annotations: {note: hello}
        spec:
          imagePullSecrets: [{name: registry}]
          hostAliases: *aliases
          containers:
          - name: api
            image: a
            imagePullPolicy: Always
            command: [serve]
            args: [--fast]
            env: *env
            resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "1", memory: 64Mi}}
            readinessProbe: {httpGet: {path: /up, port: 8080}, periodSeconds: 5, initialDelaySeconds: 0, timeoutSeconds: 1, successThreshold: 1, failureThreshold: 3}
            ports:
            - {name: port-8080, containerPort: 8080, protocol: TCP}
            - {name: port-53-udp, containerPort: 53, protocol: UDP}
            - {name: metrics, containerPort: 9090, protocol: TCP}
    Service/api:
      spec:
        type: NodePort
        selector: {app.oam.dev/component: api}
        ports:
        - {name: port-8080, port: 80, targetPort: 8080, protocol: TCP, nodePort: 30080}
        - {name: port-53-udp, port: 53, targetPort: 53, protocol: UDP}

- about: webservice with two ports that lead to one
  type: webservice
  properties: {image: a, ports: [{port: 80, containerPort: 8080, expose: true}, {port: 8080, expose: true}]}
  want:
    Deployment/api: {spec.template.spec.containers.0.ports: [{name: port-8080, containerPort: 8080, protocol: TCP}]}
    Service/api:
      spec.ports: [{name: port-8080, port: 80, targetPort: 8080, protocol: TCP}, {name: port-8080-8080, port: 8080, targetPort: 8080, protocol: TCP}]

- about: mounts keep readOnly and mountPropagation, and share a volume
  type: webservice
  properties:
    image: a
    volumeMounts:
      pvc: [{name: data, claimName: store, mountPath: /in, readOnly: true, subPath: in}, {name: data, claimName: store, mountPath: /out}]
      configMap: [{name: conf, cmName: settings, mountPath: /conf, items: [{key: k, path: p}]}]
      secret: [{name: keys, secretName: tls, mountPath: /keys, defaultMode: 256}]
      emptyDir: [{name: tmp, mountPath: /tmp, medium: Memory}]
      hostPath: [{name: logs, path: /var/log, mountPath: /logs, mountPropagation: HostToContainer}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.volumeMounts:
      - {name: data, mountPath: /in, readOnly: true, subPath: in}
      - {name: data, mountPath: /out}
      - {name: conf, mountPath: /conf}
      - {name: keys, mountPath: /keys}
      - {name: tmp, mountPath: /tmp}
      - {name: logs, mountPath: /logs, mountPropagation: HostToContainer}
      spec.template.spec.volumes:
      - {name: data, persistentVolumeClaim: {claimName: store}}
      - {name: conf, configMap: {name: settings, defaultMode: 420, items: [{key: k, path: p, mode: 511}]}}
      - {name: keys, secret: {secretName: tls, defaultMode: 256}}
      - {name: tmp, emptyDir: {medium: Memory}}
      - {name: logs, hostPath: {path: /var/log}}

- about: settings without effect are named
  type: webservice
  properties: {image: a, imagePulPolicy: Always, port: 81, limit: {cpu: "1"}, ports: [{port: 80, nodePort: 30080}]}
  want:
    Deployment/api: {spec.template.spec.containers: [{name: api, image: a, ports: [{name: port-80, containerPort: 80, protocol: TCP}]}]}
  warnings:
  - 'component "api": unknown property imagePulPolicy; did you mean "imagePullPolicy"?'
  - 'component "api": property limit.cpu is ignored: cpu is not given'
  - 'component "api": property port is ignored: ports is given'
  - 'component "api": property ports[0].nodePort is ignored: the port is not exposed with exposeType NodePort'

- about: webservice without an image
  type: webservice
  error: 'component "api": parameter image: a value is required (string)'

- about: webservice with a port in quotes
  type: webservice
  properties: {image: a, ports: [{port: "80"}]}
  error: 'component "api": parameter ports[0].port: expected int, got "80"'

- about: worker with the older form of volumes
  type: worker
  properties: {image: a, cpu: "1", volumes: [{name: keys, type: secret, secretName: tls, mountPath: /keys}, {name: tmp, mountPath: /tmp}]}
  want:
    Deployment/api:
      spec.template:
        metadata: {labels: *owner}
        spec:
          containers:
          - {name: api, image: a, resources: {requests: {cpu: "1"}, limits: {cpu: "1"}}, volumeMounts: [{name: keys, mountPath: /keys}, {name: tmp, mountPath: /tmp}]}
          volumes: [{name: keys, secret: {secretName: tls, defaultMode: 420}}, {name: tmp, emptyDir: {medium: ""}}]

- about: statefulset
  type: statefulset
  properties: {image: a, memory: 1Gi, ports: [{port: 5432, expose: true}]}
  want:
    StatefulSet/api:
      spec:
        selector: {matchLabels: {app.oam.dev/component: api}}
        template:
          metadata: {labels: *owner}
          spec:
            containers:
            - {name: api, image: a, resources: {requests: {memory: 1Gi}, limits: {memory: 1Gi}}, ports: [{name: port-5432, containerPort: 5432, protocol: TCP}]}
    Service/api: {spec.ports: [{name: port-5432, port: 5432, targetPort: 5432, protocol: TCP}]}

- about: daemon keeps the protocol of an exposed port
  type: daemon
  properties: {image: a, ports: [{port: 53, protocol: UDP, expose: true}, {port: 53, expose: true}, {port: 514, protocol: UDP}]}
  want:
    DaemonSet/api:
      spec.template.spec.containers.0.ports:
      - {name: port-53-udp, containerPort: 53, protocol: UDP}
      - {name: port-53, containerPort: 53, protocol: TCP}
      - {name: port-514, containerPort: 514, protocol: UDP}
    Service/api:
      spec.ports: [{name: port-53-udp, port: 53, targetPort: 53, protocol: UDP}, {name: port-53, port: 53, targetPort: 53}]

- about: daemon with an ExternalName Service
  type: daemon
  properties: {image: a, exposeType: ExternalName, externalName: db.example, ports: [{port: 80, expose: true}]}
  want:
    Service/api: {spec.type: ExternalName, spec.externalName: db.example}

- about: task keeps its probes
  type: task
  properties: {image: a, count: 3, restart: OnFailure, livenessProbe: {exec: {command: [check]}}}
  want:
    Job/shop-api:
      spec:
        parallelism: 3
        completions: 3
        template:
          metadata: {labels: *owner}
          spec:
            restartPolicy: OnFailure
            containers:
            - name: api
              image: a
              livenessProbe: &check {exec: {command: [check]}, initialDelaySeconds: 0, periodSeconds: 10, timeoutSeconds: 1, successThreshold: 1, failureThreshold: 3}

- about: cron-task keeps its probes
  type: cron-task
  properties: {image: a, schedule: "0 3 * * *", concurrencyPolicy: Forbid, startingDeadlineSeconds: 30, ttlSecondsAfterFinished: 60, readinessProbe: {exec: {command: [check]}}}
  want:
    CronJob/api:
      apiVersion: batch/v1
      spec:
        schedule: "0 3 * * *"
        suspend: false
        concurrencyPolicy: Forbid
        successfulJobsHistoryLimit: 3
        failedJobsHistoryLimit: 1
        startingDeadlineSeconds: 30
        jobTemplate:
          metadata: {labels: *owner}
          spec:
            parallelism: 1
            completions: 1
            backoffLimit: 6
            ttlSecondsAfterFinished: 60
            template:
              metadata: {labels: *owner}
              spec: {restartPolicy: Never, containers: [{name: api, image: a, readinessProbe: *check}]}

- about: an old cluster gets the API versions that it has
  minor: 18
  type: cron-task
  properties: {image: a, schedule: "@daily"}
  traits: [{type: hpa}, {type: pure-ingress, properties: {domain: shop.example, http: {/: 80}}}]
  want:
    CronJob/api: {apiVersion: batch/v1beta1}
    HorizontalPodAutoscaler/api: {apiVersion: autoscaling/v2beta2}
    Ingress/api: {apiVersion: networking.k8s.io/v1beta1, spec.rules.0.http.paths.0.backend: {serviceName: api, servicePort: 80}}

- about: k8s-objects
  type: k8s-objects
  properties:
    objects:
    - {apiVersion: v1, kind: ConfigMap, data: {_hidden: a, "#def": b}, metadata: {}}
    - {apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {a: '\(b)'}}
  traits: [{type: json-patch, properties: {operations: [{op: move, from: "/data/#def", path: /data/def}]}}]
  want:
    ConfigMap/api: {data: {_hidden: a, def: b}}
    Secret/keys: {stringData: {a: '\(b)'}}

- about: ref-objects, once the controller has found them
  type: ref-objects
  properties:
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: one}, data: {a: b}}, {apiVersion: v1, kind: ConfigMap, metadata: {name: two}}]
  want:
    ConfigMap/one: {data: {a: b}}
    ConfigMap/two: {data: null}

- about: ref-objects that found nothing
  type: ref-objects
  properties: {objects: []}
  error: 'component "api": no object was found to copy'
