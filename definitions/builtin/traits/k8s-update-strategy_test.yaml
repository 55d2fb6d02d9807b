- name: RollingUpdate without rollingStrategy
  properties: {strategy: {type: RollingUpdate}}
  want:
    objects:
      Deployment/api: {spec.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}}

- name: an update strategy in counts
  properties: {strategy: {rollingStrategy: {maxSurge: '2', maxUnavailable: 0}}}
  want:
    objects:
      Deployment/api: {spec.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}}

- name: the update strategy of a StatefulSet
  component: {type: statefulset, properties: {image: nginx}}
  properties: {strategy: {rollingStrategy: {partition: 2}}}
  want:
    objects:
      StatefulSet/api: {spec.strategy: null, spec.updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 2}}}

- name: the update strategy of a DaemonSet that surges
  component: {type: daemon, properties: {image: nginx}}
  properties: {targetKind: DaemonSet, strategy: {rollingStrategy: {maxSurge: '1'}}}
  want:
    objects:
      DaemonSet/api: {spec.updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}

- name: an update strategy of another kind
  properties: {strategy: {type: OnDelete}}
  want:
    warnings: ['component "api": trait "k8s-update-strategy": property strategy is ignored: a Deployment has none of type OnDelete']
    objects: {Deployment/api: {spec.strategy: null}}
