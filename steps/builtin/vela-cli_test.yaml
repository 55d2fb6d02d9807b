- name: mounts volumes, and fails when its Job does
  context: {namespace: prod}
  properties:
    command: [vela, ls]
    storage:
      hostPath: [{mountPath: /log, name: h, path: /var/log}]
      secret: [{mountPath: /a, name: a, secretName: s}, {mountPath: /b, name: a, secretName: s, subPath: key}]
  attempts:
  - want: {phase: running, message: Job shop-step-a1b2c3d4e5 has not finished}
  - live: {Job/shop-step-a1b2c3d4e5: {status: {failed: 1}}}
    want: {phase: running, message: Job shop-step-a1b2c3d4e5 has not finished}
  - live:
      Job/shop-step-a1b2c3d4e5: {status: {conditions: [{message: too many pods failed, status: 'True', type: Failed}], failed: 3}}
  want:
    phase: failed
    message: 'Job shop-step-a1b2c3d4e5 failed: too many pods failed'
    calls:
    - job
    - {log: {level: 3, source: {resources: [{labelSelector: {workflow.oam.dev/step-name: shop-step}, namespace: prod}]}}}
    - job
    - log
    - job
    - log
    objects:
      Job/shop-step-a1b2c3d4e5:
        spec.template.spec:
          containers:
          - command: [vela, ls]
            image: oamdev/vela-cli:v1.6.4
            name: vela
            volumeMounts:
            - {mountPath: /a, name: secret-a}
            - {mountPath: /b, name: secret-a, subPath: key}
            - {mountPath: /log, name: hostpath-h}
          restartPolicy: Never
          volumes:
          - {name: secret-a, secret: {defaultMode: 420, secretName: s}}
          - {hostPath: {path: /var/log, type: Directory}, name: hostpath-h}

- name: succeeds when its Job does
  context: {namespace: prod}
  properties:
    command: [vela, ls]
    storage:
      hostPath: [{mountPath: /log, name: h, path: /var/log}]
      secret: [{mountPath: /a, name: a, secretName: s}, {mountPath: /b, name: a, secretName: s, subPath: key}]
  live: {Job/shop-step-a1b2c3d4e5: {status: {succeeded: 1}}}
  want:
    phase: succeeded
    calls: [job, {log: {level: 3, source: {resources: [{labelSelector: {workflow.oam.dev/step-name: shop-step}, namespace: prod}]}}}]
    objects: {Job/shop-step-a1b2c3d4e5: {}}

- name: runs under a named account
  context: {namespace: prod}
  properties: {command: [a], serviceAccountName: deployer}
  want:
    phase: running
    message: Job shop-step-a1b2c3d4e5 has not finished
    objects: {Job/shop-step-a1b2c3d4e5: {}}

- name: shortens a long name
  context: {namespace: prod, stepName: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx-and-more}
  properties: {command: [a]}
  want:
    phase: running
    message: Job shop-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx-a1b2c3d4e5 has not finished
    objects: {Job/shop-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx-a1b2c3d4e5: {}}

- name: runs in vela-system under KubeVela's account
  properties: {command: [a], serviceAccountName: kubevela-vela-core}
  want:
    phase: running
    message: Job shop-step-a1b2c3d4e5 has not finished
    objects: {Job/vela-system/shop-step-a1b2c3d4e5: {}}
