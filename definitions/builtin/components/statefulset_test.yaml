- name: statefulset
  properties: {image: nginx, memory: 1Gi, ports: [{port: 5432, expose: true}]}
  want:
    objects:
      StatefulSet/api:
        spec:
          selector: {matchLabels: {app.oam.dev/component: api}}
          template:
            metadata: {labels: {app.oam.dev/component: api, app.oam.dev/name: shop}}
            spec:
              containers:
              - name: api
                image: nginx
                resources: {requests: {memory: 1Gi}, limits: {memory: 1Gi}}
                ports: [{name: port-5432, containerPort: 5432, protocol: TCP}]
      Service/api: {spec.ports: [{name: port-5432, port: 5432, targetPort: 5432, protocol: TCP}]}

- name: a StatefulSet in the middle of an update
  properties: {image: nginx}
  live:
    StatefulSet/api:
      spec: {replicas: 2}
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 2}
      metadata: {generation: 2}
  want: {healthy: false, message: 'Ready:2/2'}
