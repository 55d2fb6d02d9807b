- name: passes its settings to Kaniko, and fails when the build does
  context: {namespace: prod}
  properties:
    buildArgs: [A=1]
    context: {git: 'git://example.test/app'}
    credentials: {git: {key: token, name: g}, image: {name: i}}
    image: r.test/app
    platform: linux/arm64
  outputs: {phase: read.$returns.value.status.phase}
  attempts:
  - want: {phase: running, message: Pod shop-a1b2c3d4e5-kaniko is Pending}
  - {live: {Pod/shop-a1b2c3d4e5-kaniko: {status: {phase: Failed}}}}
  want:
    phase: failed
    message: The build failed; see the log of Pod shop-a1b2c3d4e5-kaniko
    outputs: {phase: Failed}
    calls:
    - kaniko
    - {log: {level: 3, source: {resources: [{name: shop-a1b2c3d4e5-kaniko, namespace: prod}]}}}
    - read
    - kaniko
    - log
    - read
    objects:
      Pod/shop-a1b2c3d4e5-kaniko:
        spec:
          containers:
          - args:
            - --dockerfile=./Dockerfile
            - --context=git://example.test/app#refs/heads/master
            - --destination=r.test/app
            - --verbosity=info
            - --customPlatform=linux/arm64
            - --build-arg=A=1
            env: [{name: GIT_TOKEN, valueFrom: {secretKeyRef: {key: token, name: g}}}]
            image: oamdev/kaniko-executor:v1.9.1
            name: kaniko
            volumeMounts: [{mountPath: /kaniko/.docker/, name: registry}]
          restartPolicy: Never
          volumes: [{name: registry, secret: {items: [{key: .dockerconfigjson, path: config.json}], secretName: i}}]

- name: succeeds when the build does
  context: {namespace: prod}
  properties:
    buildArgs: [A=1]
    context: {git: 'git://example.test/app'}
    credentials: {git: {key: token, name: g}, image: {name: i}}
    image: r.test/app
    platform: linux/arm64
  outputs: {phase: read.$returns.value.status.phase}
  live: {Pod/shop-a1b2c3d4e5-kaniko: {status: {phase: Succeeded}}}
  want:
    phase: succeeded
    outputs: {phase: Succeeded}
    calls: [kaniko, {log: {level: 3, source: {resources: [{name: shop-a1b2c3d4e5-kaniko, namespace: prod}]}}}, read]
    objects: {Pod/shop-a1b2c3d4e5-kaniko: {}}

- name: takes a context as text
  context: {namespace: prod}
  properties: {context: 's3://b/c.tgz', image: i}
  outputs: {flag: 'kaniko.$params.value.spec.containers[0].args[1]'}
  want:
    phase: running
    message: Pod shop-a1b2c3d4e5-kaniko is Pending
    outputs: {flag: '--context=s3://b/c.tgz'}
    objects: {Pod/shop-a1b2c3d4e5-kaniko: {}}

- name: succeeds in a real cluster
  sandbox: true
  properties:
    context: {git: example.test/app}
    image: r.test/app
    kanikoExecutor: kaniko:1
    credentials: {git: {name: keys, key: token}, image: {name: keys}}
  objects:
  - {apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {token: x, .dockerconfigjson: '{}'}}
  want: {phase: succeeded}

- name: fails in a real cluster when its pod crashes
  sandbox: true
  properties:
    context: {git: example.test/app}
    image: r.test/app
    kanikoExecutor: kaniko:1-crash
    credentials: {git: {name: keys, key: token}, image: {name: keys}}
  objects:
  - {apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {token: x, .dockerconfigjson: '{}'}}
  want: {phase: failed, message: The build failed...}
