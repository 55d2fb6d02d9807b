- name: writes its data
  context: {namespace: prod}
  properties: {data: {a: b}, secretName: s}
  want:
    phase: succeeded
    calls: [secret.apply]
    objects: {Secret/s: {stringData: {a: b}}}

- name: takes a type
  context: {namespace: prod}
  properties: {secretName: s, type: example.com/own}
  want:
    phase: succeeded
    calls: [secret.apply]
    objects: {Secret/s: {type: example.com/own}}

- name: takes a ready Docker configuration
  context: {namespace: prod}
  properties: {data: {.dockerconfigjson: x}, kind: docker-registry, secretName: s}
  want:
    phase: succeeded
    calls: [secret.apply]
    objects: {Secret/s: {type: kubernetes.io/dockerconfigjson}}

- name: makes a Docker configuration
  context: {namespace: prod}
  properties: {data: {a: b}, dockerRegistry: {password: p, server: r.test, username: u}, kind: docker-registry, secretName: s}
  want:
    phase: succeeded
    calls: [secret.apply]
    objects:
      Secret/s: {stringData: {.dockerconfigjson: '{"auths":{"r.test":{"username":"u","password":"p","auth":"dTpw"}}}', a: b}}
