- name: waits until the Application runs in its new generation
  context: {namespace: prod}
  properties: {data: {apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: db, namespace: data}}}
  outputs: {phase: app.apply.value.status.status}
  objects:
  - apiVersion: v1
    data: {application: '{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: db, namespace: data}}'}
    kind: ConfigMap
    metadata: {name: apps, namespace: prod}
  attempts:
  - want: {phase: running, message: Application db is not running its latest spec}
  - live: {Application/data/db: {metadata: {generation: 2}, status: {observedGeneration: 1, status: running}}}
    want: {phase: running, message: Application db is not running its latest spec}
  - {live: {Application/data/db: {metadata: {generation: 2}, status: {observedGeneration: 2, status: running}}}}
  want:
    phase: succeeded
    outputs: {phase: running}
    calls: [app.apply, app.apply, app.apply]
    objects: {Application/data/db: {}}

- name: takes the Application from a ConfigMap
  context: {namespace: prod}
  properties: {ref: {name: apps}}
  outputs: {phase: app.apply.value.status.status}
  objects:
  - apiVersion: v1
    data: {application: '{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: db, namespace: data}}'}
    kind: ConfigMap
    metadata: {name: apps, namespace: prod}
  attempts:
  - want: {phase: running, message: Application db is not running its latest spec}
  - live: {Application/data/db: {metadata: {generation: 2}, status: {observedGeneration: 1, status: running}}}
    want: {phase: running, message: Application db is not running its latest spec}
  - {live: {Application/data/db: {metadata: {generation: 2}, status: {observedGeneration: 2, status: running}}}}
  want:
    phase: succeeded
    outputs: {phase: running}
    calls: [app.cm, app.apply, app.cm, app.apply, app.cm, app.apply]
    objects: {Application/data/db: {}}

- name: needs data or ref
  want: {phase: failed, message: Give exactly one of data and ref, calls: []}
