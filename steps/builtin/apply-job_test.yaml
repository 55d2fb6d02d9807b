- name: fails when the Job does
  properties: {value: {metadata: {name: migrate}}}
  outputs: {done: apply.value.status.succeeded}
  attempts:
  - want: {phase: running, message: Job migrate has not finished}
  - live: {Job/migrate: {status: {conditions: [{status: 'False', type: Failed}], failed: 1}}}
    want: {phase: running, message: Job migrate has not finished}
  - {live: {Job/migrate: {status: {conditions: [{message: out of time, status: 'True', type: Failed}]}}}}
  want:
    phase: failed
    message: 'Job migrate failed: out of time'
    calls: [apply, apply, apply]
    objects: {Job/migrate: {}}

- name: succeeds when the Job does
  properties: {value: {metadata: {name: migrate}}}
  outputs: {done: apply.value.status.succeeded}
  live: {Job/migrate: {status: {conditions: [{status: 'True', type: Complete}], succeeded: 1}}}
  want:
    phase: succeeded
    outputs: {done: 1}
    calls: [apply]
    objects: {Job/migrate: {}}

- name: succeeds in a real cluster
  sandbox: true
  properties:
    value:
      metadata: {name: migrate}
      spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}]}}}
  want: {phase: succeeded}

- name: fails in a real cluster when its pod crashes
  sandbox: true
  properties:
    value:
      metadata: {name: migrate-badly}
      spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1-crash'}]}}}
  want: {phase: failed, message: Job migrate-badly failed...}
