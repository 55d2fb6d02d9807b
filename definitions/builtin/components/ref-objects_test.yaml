- name: ref-objects, once the controller has found them
  properties:
    objects:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: one}, data: {a: b}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: two}}
  want:
    objects: {ConfigMap/one: {data: {a: b}}, ConfigMap/two: {data: null}}

- name: ref-objects that found nothing
  properties: {objects: []}
  want: {error: 'component "api": no object was found to copy'}

- name: a copied Deployment is judged
  properties:
    objects:
    - apiVersion: apps/v1
      kind: Deployment
      spec:
        replicas: 1
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: nginx}]}}
  want: {healthy: false, message: 'Ready:0/1'}

- name: any other copy is healthy
  properties: {objects: [{apiVersion: v1, kind: Secret}]}
  want: {healthy: true, message: ''}
