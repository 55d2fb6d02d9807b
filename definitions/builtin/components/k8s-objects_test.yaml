- name: k8s-objects
  properties:
    objects:
    - {apiVersion: v1, kind: ConfigMap, data: {_hidden: a, '#def': b}, metadata: {}}
    - {apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {a: \(b)}}
  traits: [{type: json-patch, properties: {operations: [{op: move, from: /data/#def, path: /data/def}]}}]
  want:
    objects: {ConfigMap/api: {data: {_hidden: a, def: b}}, Secret/keys: {stringData: {a: \(b)}}}
