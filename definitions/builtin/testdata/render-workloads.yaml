- about: the last scaler wins
  traits: [{type: scaler, properties: {replicas: 2}}, {type: scaler, properties: {replicas: 0}}]
  want:
    Deployment/api: {spec.replicas: 0}

- about: a word for a number that has a default
  traits: [{type: scaler, properties: {replicas: three}}]
  error: 'component "api": trait "scaler": parameter replicas: expected int, got "three"'

- about: a slip in a trait's property
  traits: [{type: scaler, properties: {replica: 3}}]
  want:
    Deployment/api: {spec.replicas: 1}
  warnings: ['component "api": trait "scaler": unknown property replica; did you mean "replicas"?']

- about: cpuscaler
  traits: [{type: cpuscaler, properties: {max: 4, cpuUtil: 70}}]
  want:
    HorizontalPodAutoscaler/api:
      apiVersion: autoscaling/v1
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, minReplicas: 1, maxReplicas: 4, targetCPUUtilizationPercentage: 70}

- about: hpa
  traits: [{type: hpa, properties: {min: 2, mem: {type: AverageValue, value: 200Mi}, podCustomMetrics: [{name: rps, value: "10"}]}}]
  want:
    HorizontalPodAutoscaler/api:
      apiVersion: autoscaling/v2
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
        minReplicas: 2
        maxReplicas: 10
        metrics:
        - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
        - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 200Mi}}}
        - {type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: "10"}}}

- about: labels and annotations are set, and removed by null
  type: webservice
  properties: {image: a, labels: {old: x}, annotations: {old: x}}
  traits: [{type: labels, properties: {team: blue, old: null}}, {type: annotations, properties: {note: hello, old: null}}]
  want:
    Deployment/api:
      metadata.labels.team: blue
      metadata.annotations: {note: hello}
      spec.template.metadata: {labels: {app.oam.dev/component: api, app.oam.dev/name: shop, team: blue}, annotations: {note: hello}}

- about: json-merge-patch, then json-patch
  traits:
  - {type: json-merge-patch, properties: {spec: {paused: true, template: {spec: {containers: [{name: other, image: b}]}}}}}
  - {type: json-patch, properties: {operations: [{op: add, path: /spec/template/spec/containers/0/tty, value: true}, {op: remove, path: /spec/paused}]}}
  want:
    Deployment/api: {spec.paused: null, spec.template.spec: {containers: [{name: other, image: b, tty: true}]}}

- about: RollingUpdate without rollingStrategy
  traits: [{type: k8s-update-strategy, properties: {strategy: {type: RollingUpdate}}}]
  want:
    Deployment/api: {spec.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}}

- about: an update strategy in counts
  traits: [{type: k8s-update-strategy, properties: {strategy: {rollingStrategy: {maxSurge: "2", maxUnavailable: 0}}}}]
  want:
    Deployment/api: {spec.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}}

- about: the update strategy of a StatefulSet
  type: statefulset
  properties: {image: a}
  traits: [{type: k8s-update-strategy, properties: {strategy: {rollingStrategy: {partition: 2}}}}]
  want:
    StatefulSet/api: {spec.strategy: null, spec.updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 2}}}

- about: the update strategy of a DaemonSet that surges
  type: daemon
  properties: {image: a}
  traits: [{type: k8s-update-strategy, properties: {targetKind: DaemonSet, strategy: {rollingStrategy: {maxSurge: "1"}}}}]
  want:
    DaemonSet/api: {spec.updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}

- about: an update strategy of another kind
  traits: [{type: k8s-update-strategy, properties: {strategy: {type: OnDelete}}}]
  want:
    Deployment/api: {spec.strategy: null}
  warnings: ['component "api": trait "k8s-update-strategy": property strategy is ignored: a Deployment has none of type OnDelete']

- about: expose
  traits: [{type: expose, properties: {type: NodePort, annotations: {a: b}, ports: [{port: 80, nodePort: 30081}, {port: 53, protocol: UDP}]}}]
  want:
    Service/api:
      metadata.annotations: {a: b}
      spec:
        type: NodePort
        selector: {app.oam.dev/component: api}
        ports: [{name: port-80, port: 80, targetPort: 80, protocol: TCP, nodePort: 30081}, {name: port-53-udp, port: 53, targetPort: 53, protocol: UDP}]

- about: expose as an alias
  traits: [{type: expose, properties: {type: ExternalName, externalName: db.example}}]
  want:
    Service/api: {spec: {type: ExternalName, externalName: db.example}}

- about: an alias for nothing
  traits: [{type: expose, properties: {type: ExternalName}}]
  error: 'component "api": trait "expose": parameter externalName: a value is required (string)'

- about: gateway with two paths to one port
  traits: [{type: gateway, properties: {domain: shop.example, secretName: tls, http: {/a: 80, /b: 80}}}]
  want:
    Service/api: {spec: {selector: {app.oam.dev/component: api}, ports: [{name: port-80, port: 80, targetPort: 80}]}}
    Ingress/api:
      metadata.annotations: {kubernetes.io/ingress.class: nginx}
      spec:
        tls: [{secretName: tls, hosts: [shop.example]}]
        rules:
        - host: shop.example
          http:
            paths:
            - {path: /a, pathType: ImplementationSpecific, backend: &backend {service: {name: api, port: {number: 80}}}}
            - {path: /b, pathType: ImplementationSpecific, backend: *backend}

- about: a named gateway to an existing Service
  traits: [{type: gateway, properties: {name: inner, existingServiceName: api, class: haproxy, classInSpec: true, pathType: Prefix, http: {/: 80}}}]
  want:
    Ingress/api-inner:
      metadata.annotations: null
      spec: {ingressClassName: haproxy, rules: [{http: {paths: [{path: /, pathType: Prefix, backend: *backend}]}}]}

- about: pure-ingress
  traits: [{type: pure-ingress, properties: {domain: shop.example, http: {/: 80}}}]
  want:
    Ingress/api:
      apiVersion: networking.k8s.io/v1
      spec: {rules: [{host: shop.example, http: {paths: [{path: /, pathType: ImplementationSpecific, backend: *backend}]}}]}

- about: nocalhost with the name of a language
  traits: [{type: nocalhost, properties: {port: 80, image: go, hotReload: false}}]
  want:
    Service/api: {spec: {type: ClusterIP, selector: {app.oam.dev/component: api}, ports: [{port: 80, targetPort: 80}]}}
    Deployment/api:
      metadata.annotations:
        dev.nocalhost/application-name: shop
        dev.nocalhost/application-namespace: default
        dev.nocalhost: "{\"name\":\"api\",\"serviceType\":\"deployment\",\"containers\":[{\"name\":\"api\",\"dev\":{\
          \"image\":\"nocalhost-docker.pkg.coding.net/nocalhost/dev-images/golang:latest\",\"portForward\":[\"80:80\"],\
          \"shell\":\"bash\",\"workDir\":\"/home/nocalhost-dev\",\"command\":{\"run\":[\"sh\",\"run.sh\"],\"debug\":[\"sh\",\"debug.sh\"]},\
          \"hotReload\":false,\"sync\":{\"type\":\"send\",\"filePattern\":[\"./\"],\"ignoreFilePattern\":[\".git\",\".vscode\",\".idea\",\".gradle\",\"build\"]},\
          \"resources\":{\"limits\":{\"cpu\":\"2\",\"memory\":\"2Gi\"},\"requests\":{\"cpu\":\"0.5\",\"memory\":\"512Mi\"}}}}]}"
