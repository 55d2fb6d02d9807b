- name: applies the Application from a ConfigMap, and waits until it runs
  properties: {name: db, namespace: data}
  attempts:
  - want: {phase: running, message: Application data/db does not exist}
  - objects:
    - apiVersion: v1
      data: {application: '{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: db, namespace: data}}'}
      kind: ConfigMap
      metadata: {name: db, namespace: data}
    want: {phase: running, message: Application data/db has not started}
  - live: {Application/data/db: {status: {status: runningWorkflow}}}
    want: {phase: running, message: Application data/db is runningWorkflow}
  - {live: {Application/data/db: {status: {status: running}}}}
  want:
    phase: succeeded
    calls: [dependsOn, load.configMap, dependsOn, load.configMap, load.apply, dependsOn, dependsOn]
    objects: {Application/data/db: {}}

- name: applies nothing when it cannot read
  properties: {name: db, namespace: data}
  replies:
    dependsOn:
      returns:
        err: 'things "x" is forbidden: no'
        value: {apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: db, namespace: data}}
  want: {phase: failed, message: 'things "x" is forbidden: no', calls: [dependsOn]}
