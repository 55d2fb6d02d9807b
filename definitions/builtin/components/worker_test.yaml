- name: worker with the older form of volumes
  properties:
    image: nginx
    cpu: '1'
    volumes: [{name: keys, type: secret, secretName: tls, mountPath: /keys}, {name: tmp, mountPath: /tmp}]
  want:
    objects:
      Deployment/api:
        spec.template:
          metadata: {labels: {app.oam.dev/component: api, app.oam.dev/name: shop}}
          spec:
            containers:
            - name: api
              image: nginx
              resources: {requests: {cpu: '1'}, limits: {cpu: '1'}}
              volumeMounts: [{name: keys, mountPath: /keys}, {name: tmp, mountPath: /tmp}]
            volumes: [{name: keys, secret: {secretName: tls, defaultMode: 420}}, {name: tmp, emptyDir: {medium: ''}}]

- name: a Deployment without a status
  properties: {image: nginx}
  live: {Deployment/api: {spec: {replicas: 2}}}
  want: {healthy: false, message: 'Ready:0/2'}

- name: a Deployment whose status is about its last spec
  properties: {image: nginx}
  live:
    Deployment/api:
      spec: {replicas: 2}
      status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}
      metadata: {generation: 2}
  want: {healthy: false, message: 'Ready:2/2'}

- name: a Deployment with an old pod left
  properties: {image: nginx}
  live:
    Deployment/api:
      spec: {replicas: 2}
      status: {observedGeneration: 2, replicas: 3, updatedReplicas: 2, readyReplicas: 2}
      metadata: {generation: 2}
  want: {healthy: false, message: 'Ready:2/2'}

- name: a Deployment scaled to zero
  properties: {image: nginx}
  live: {Deployment/api: {spec: {replicas: 0}, status: {observedGeneration: 2}, metadata: {generation: 2}}}
  want: {healthy: true, message: 'Ready:0/0'}

- name: a Deployment that opts out
  properties: {image: nginx}
  live: {Deployment/api: {metadata: {annotations: {app.oam.dev/disable-health-check: 'true'}}, spec: {replicas: 1}}}
  want: {healthy: true, message: 'Ready:0/1'}
