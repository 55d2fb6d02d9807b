- about: affinity with one namespace
  traits:
  - type: affinity
    properties:
      podAffinity: {required: [{topologyKey: zone, namespace: db, namespaces: [cache], labelSelector: {matchLabels: {app: db}}}]}
      podAntiAffinity: {preferred: [{weight: 9, podAffinityTerm: {topologyKey: host, namespace: web}}]}
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, values: [ssd]}]}]}}
      tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
  want:
    Deployment/api:
      spec.template.spec.affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, namespaces: [db, cache], labelSelector: {matchLabels: {app: db}}}]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution: [{weight: 9, podAffinityTerm: {topologyKey: host, namespaces: [web]}}]
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: In, values: [ssd]}]}]}
      spec.template.spec.tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]

- about: hostalias adds to the component's
  type: webservice
  properties: {image: a, hostAliases: [{ip: 192.0.2.1, hostnames: [one]}]}
  traits: [{type: hostalias, properties: {hostAliases: [{ip: 192.0.2.2, hostnames: [two]}]}}]
  want:
    Deployment/api: {spec.template.spec.hostAliases: [{ip: 192.0.2.1, hostnames: [one]}, {ip: 192.0.2.2, hostnames: [two]}]}

- about: podsecuritycontext
  traits: [{type: podsecuritycontext, properties: {fsGroup: 5, seccompProfile: {type: Localhost, localhostProfile: p.json}}}]
  want:
    Deployment/api: {spec.template.spec.securityContext: {runAsNonRoot: true, fsGroup: 5, seccompProfile: {type: Localhost, localhostProfile: p.json}}}

- about: topologyspreadconstraints
  traits: [{type: topologyspreadconstraints, properties: {constraints: [{maxSkew: 1, topologyKey: zone, minDomains: 2, labelSelector: {matchLabels: {a: b}}}]}}]
  want:
    Deployment/api:
      spec.template.spec.topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, minDomains: 2, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}}

- about: service-account with privileges of both scopes
  traits:
  - type: service-account
    properties:
      name: robot
      create: true
      privileges: [{verbs: [get], apiGroups: [""], resources: [pods]}, {scope: cluster, verbs: [get], nonResourceURLs: [/healthz]}]
  want:
    Deployment/api: {spec.template.spec.serviceAccountName: robot}
    ServiceAccount/robot: {apiVersion: v1}
    Role/robot: {rules: [{verbs: [get], apiGroups: [""], resources: [pods]}]}
    RoleBinding/robot: {subjects: [{kind: ServiceAccount, name: robot}], roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: robot}}
    ClusterRole/default:robot: {rules: [{verbs: [get], nonResourceURLs: [/healthz]}]}
    ClusterRoleBinding/default:robot: {subjects: [{kind: ServiceAccount, name: robot, namespace: default}], roleRef.name: "default:robot"}

- about: storage of every sort
  traits:
  - type: storage
    properties:
      pvc: [{name: data, mountPath: /data, storageClassName: fast, resources: {requests: {storage: 1Gi}}}, {name: old, mountOnly: true, mountPath: /old, readOnly: true}]
      configMap: [{name: app.conf, mountPath: /conf, data: {k: v}, mountToEnv: {envName: K, configMapKey: k}}]
      secret: [{name: keys, stringData: {p: q}, mountToEnvs: [{envName: P, secretKey: p}]}]
      emptyDir: [{name: tmp, mountPath: /tmp}]
      hostPath: [{name: logs, path: /var/log, mountPath: /logs, mountPropagation: HostToContainer}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.volumeMounts:
      - {name: pvc-data, mountPath: /data}
      - {name: pvc-old, mountPath: /old, readOnly: true}
      - {name: configmap-app-conf, mountPath: /conf}
      - {name: emptydir-tmp, mountPath: /tmp}
      - {name: hostpath-logs, mountPath: /logs, mountPropagation: HostToContainer}
      spec.template.spec.containers.0.env:
      - {name: K, valueFrom: {configMapKeyRef: {name: app.conf, key: k}}}
      - {name: P, valueFrom: {secretKeyRef: {name: keys, key: p}}}
      spec.template.spec.volumes:
      - {name: pvc-data, persistentVolumeClaim: {claimName: data}}
      - {name: pvc-old, persistentVolumeClaim: {claimName: old}}
      - {name: configmap-app-conf, configMap: {name: app.conf, defaultMode: 420}}
      - {name: emptydir-tmp, emptyDir: {medium: ""}}
      - {name: hostpath-logs, hostPath: {path: /var/log, type: Directory}}
    PersistentVolumeClaim/data:
      spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, storageClassName: fast, resources: {requests: {storage: 1Gi}}}
    ConfigMap/app.conf: {data: {k: v}}
    Secret/keys: {stringData: {p: q}}

- about: storage with a block device and a selector
  traits:
  - type: storage
    properties:
      pvc: [{name: raw, mountPath: /dev/raw, volumeMode: Block, selector: {matchLabels: {a: b}, matchExpressions: {key: zone, operator: Exists}}}]
  want:
    Deployment/api:
      spec.template.spec.containers.0.volumeDevices: [{name: pvc-raw, devicePath: /dev/raw}]
      spec.template.spec.containers.0.volumeMounts: []
    PersistentVolumeClaim/raw:
      spec:
        accessModes: [ReadWriteOnce]
        volumeMode: Block
        resources: {requests: {storage: 8Gi}}
        selector: {matchLabels: {a: b}, matchExpressions: [{key: zone, operator: Exists}]}

- about: pod traits reach the pods of a cron-task
  type: cron-task
  properties: {image: a, schedule: "@daily"}
  traits:
  - {type: env, properties: {env: {A: b}}}
  - {type: sidecar, properties: {name: side, image: s}}
  - {type: resource, properties: {memory: 1Gi}}
  - {type: init-container, properties: {name: first, image: f, appMountPath: /a, initMountPath: /b}}
  - {type: service-account, properties: {name: robot}}
  - {type: affinity, properties: {tolerations: [{operator: Exists}]}}
  - {type: annotations, properties: {note: hello}}
  want:
    CronJob/api:
      spec.template: null
      spec.jobTemplate.metadata.annotations: {note: hello}
      spec.jobTemplate.spec.template:
        metadata: {annotations: {note: hello}, labels: {app.oam.dev/component: api, app.oam.dev/name: shop}}
        spec:
          restartPolicy: Never
          serviceAccountName: robot
          tolerations: [{operator: Exists}]
          volumes: [{name: workdir, emptyDir: {}}]
          initContainers: [{name: first, image: f, imagePullPolicy: IfNotPresent, volumeMounts: [{name: workdir, mountPath: /b}]}]
          containers:
          - {name: api, image: a, env: [{name: A, value: b}], resources: {requests: {memory: 1Gi}, limits: {memory: 1Gi}}, volumeMounts: [{name: workdir, mountPath: /a}]}
          - {name: side, image: s}

- about: pod traits reach a bare Pod
  type: k8s-objects
  properties: {objects: [{apiVersion: v1, kind: Pod, spec: {containers: [{name: api, image: a}]}}]}
  traits: [{type: container-image, properties: {image: b}}, {type: podsecuritycontext}]
  want:
    Pod/api: {spec: {containers: [{name: api, image: b}], securityContext: {runAsNonRoot: true}}}
