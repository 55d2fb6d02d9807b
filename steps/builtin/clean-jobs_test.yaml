- name: deletes what the workflow made
  context: {namespace: prod}
  objects:
  - {apiVersion: batch/v1, kind: Job, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: dev}}
  - {apiVersion: batch/v1, kind: Job, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: prod}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {app: x}, name: other, namespace: prod}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: prod}}
  want:
    phase: succeeded
    calls: [cleanJobs, cleanPods]
    objects: {Job/dev/own: {}, Job/own: null, Pod/other: {}, Pod/own: null}

- name: takes an empty selector for none
  context: {namespace: prod}
  properties: {labelselector: {}}
  objects:
  - {apiVersion: batch/v1, kind: Job, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: dev}}
  - {apiVersion: batch/v1, kind: Job, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: prod}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {app: x}, name: other, namespace: prod}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: prod}}
  want:
    phase: succeeded
    calls: [cleanJobs, cleanPods]
    objects: {Job/dev/own: {}, Job/own: null, Pod/other: {}, Pod/own: null}

- name: deletes what a selector matches
  context: {namespace: prod}
  properties: {labelselector: {app: x}}
  objects:
  - {apiVersion: batch/v1, kind: Job, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: dev}}
  - {apiVersion: batch/v1, kind: Job, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: prod}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {app: x}, name: other, namespace: prod}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: prod}}
  want:
    phase: succeeded
    calls: [cleanJobs, cleanPods]
    objects: {Job/dev/own: {}, Job/own: {}, Pod/other: null, Pod/own: {}}

- name: works in another namespace
  context: {namespace: prod}
  properties: {namespace: dev}
  objects:
  - {apiVersion: batch/v1, kind: Job, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: dev}}
  - {apiVersion: batch/v1, kind: Job, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: prod}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {app: x}, name: other, namespace: prod}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {workflow.oam.dev/name: shop}, name: own, namespace: prod}}
  want:
    phase: succeeded
    calls: [cleanJobs, cleanPods]
    objects: {Job/dev/own: null, Job/own: {}, Pod/other: {}, Pod/own: {}}
