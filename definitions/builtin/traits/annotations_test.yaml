- name: pod traits reach the pods of a cron-task
  component:
    type: cron-task
    properties: {image: nginx, schedule: '@daily'}
    traits:
    - {type: env, properties: {env: {A: b}}}
    - {type: sidecar, properties: {name: side, image: s}}
    - {type: resource, properties: {memory: 1Gi}}
    - {type: init-container, properties: {name: first, image: f, appMountPath: /a, initMountPath: /b}}
    - {type: service-account, properties: {name: robot}}
    - {type: affinity, properties: {tolerations: [{operator: Exists}]}}
  properties: {note: hello}
  want:
    objects:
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
            - name: api
              image: nginx
              env: [{name: A, value: b}]
              resources: {requests: {memory: 1Gi}, limits: {memory: 1Gi}}
              volumeMounts: [{name: workdir, mountPath: /a}]
            - {name: side, image: s}

- name: labels and annotations are set, and removed by null
  component:
    type: webservice
    properties: {image: nginx, labels: {old: x}, annotations: {old: x}}
    traits: [{type: labels, properties: {team: blue, old: null}}]
  properties: {note: hello, old: null}
  want:
    objects:
      Deployment/api:
        metadata.labels.team: blue
        metadata.annotations: {note: hello}
        spec.template.metadata:
          labels: {app.oam.dev/component: api, app.oam.dev/name: shop, team: blue}
          annotations: {note: hello}
