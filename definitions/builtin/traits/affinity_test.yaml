- name: affinity with one namespace
  properties:
    podAffinity: {required: [{topologyKey: zone, namespace: db, namespaces: [cache], labelSelector: {matchLabels: {app: db}}}]}
    podAntiAffinity: {preferred: [{weight: 9, podAffinityTerm: {topologyKey: host, namespace: web}}]}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: disk, values: [ssd]}]}]}}
    tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
  want:
    objects:
      Deployment/api:
        spec.template.spec.affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: zone, namespaces: [db, cache], labelSelector: {matchLabels: {app: db}}}
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution: [{weight: 9, podAffinityTerm: {topologyKey: host, namespaces: [web]}}]
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: In, values: [ssd]}]}]
        spec.template.spec.tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
