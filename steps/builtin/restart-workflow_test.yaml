- name: after some days
  context: {namespace: prod}
  properties: {after: 2d}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {annotations: {app.oam.dev/restart-workflow: 1h, own: kept}, name: shop, namespace: prod}
  want:
    phase: succeeded
    calls: [schedule.now, schedule.due, job]
    objects:
      Application/shop: {metadata.annotations: {app.oam.dev/restart-workflow: '2030-01-04T03:04:05Z', own: kept}}

- name: every few minutes
  context: {namespace: prod}
  properties: {every: 5m}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {annotations: {app.oam.dev/restart-workflow: 1h, own: kept}, name: shop, namespace: prod}
  want:
    phase: succeeded
    calls: [job]
    objects: {Application/shop: {metadata.annotations: {app.oam.dev/restart-workflow: 5m, own: kept}}}

- name: every few days
  context: {namespace: prod}
  properties: {every: 2d}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {annotations: {app.oam.dev/restart-workflow: 1h, own: kept}, name: shop, namespace: prod}
  want:
    phase: succeeded
    calls: [job]
    objects: {Application/shop: {metadata.annotations: {app.oam.dev/restart-workflow: 48h, own: kept}}}

- name: at a time
  context: {namespace: prod}
  properties: {at: '2031-01-01T00:00:00Z'}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {annotations: {app.oam.dev/restart-workflow: 1h, own: kept}, name: shop, namespace: prod}
  want:
    phase: succeeded
    calls: [job]
    objects:
      Application/shop: {metadata.annotations: {app.oam.dev/restart-workflow: '2031-01-01T00:00:00Z', own: kept}}

- name: after some seconds
  context: {namespace: prod}
  properties: {after: 90s}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {annotations: {app.oam.dev/restart-workflow: 1h, own: kept}, name: shop, namespace: prod}
  want:
    phase: succeeded
    calls: [schedule.now, schedule.due, job]
    objects:
      Application/shop: {metadata.annotations: {app.oam.dev/restart-workflow: '2030-01-02T03:05:35Z', own: kept}}

- name: needs a schedule
  want: {phase: failed, message: 'Give exactly one of at, after and every; there are 0', calls: []}

- name: refuses two schedules
  properties: {after: 1s, every: 1s}
  want: {phase: failed, message: 'Give exactly one of at, after and every; there are 2', calls: []}

- name: refuses a bad duration
  properties: {after: soon}
  want: {error: 'parameter after: expected string =~"^\\d+[smhd]$", got "soon"'}
