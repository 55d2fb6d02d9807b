---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  finalizers:
  - app.oam.dev/resource-tracker-finalizer
  generation: 2
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:components: {}
        f:workflow:
          f:steps: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"app.oam.dev/resource-tracker-finalizer": {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:latestRevision:
          .: {}
          f:name: {}
          f:revision: {}
          f:revisionHash: {}
        f:observedGeneration: {}
        f:status: {}
        f:workflow:
          .: {}
          f:appRevision: {}
          f:contextBackend: {}
          f:finished: {}
          f:mode: {}
          f:startTime: {}
          f:status: {}
          f:steps: {}
          f:suspend: {}
          f:terminated: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: canary
  namespace: frozen
  uid: dd84c034-afe0-4709-aed0-08c05be083c9
spec:
  components:
  - name: front
    properties:
      image: front:2
      ports:
      - expose: true
        port: 8080
    traits:
    - properties:
        replicas: 2
      type: scaler
    type: webservice
  workflow:
    steps:
    - name: release
      properties:
        drain: 100ms
        settle: 100ms
        stages:
        - approval: true
          weight: 50
      type: canary
status:
  conditions:
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: Available
    status: "True"
    type: Parsed
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: Available
    status: "True"
    type: Revision
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: Available
    status: "True"
    type: Policy
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: Available
    status: "True"
    type: Render
  latestRevision:
    name: canary-v2
    revision: 2
    revisionHash: 0d8129d660bcf73a
  observedGeneration: 2
  status: workflowSuspending
  workflow:
    appRevision: canary-v2
    contextBackend:
      apiVersion: v1
      kind: ConfigMap
      name: workflow-canary-context
      namespace: frozen
    finished: false
    mode: StepByStep-DAG
    startTime: "2027-01-04T16:50:35Z"
    status: suspending
    steps:
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: qzw8z2hhp8
      lastExecuteTime: "2027-01-04T16:50:36Z"
      message: 'release 51c96c8e gate 1: stage 1 of 1, at 50%, waits for approval'
      name: release
      phase: suspending
      reason: Suspend
      type: canary
    suspend: true
    terminated: false
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  finalizers:
  - app.oam.dev/resource-tracker-finalizer
  generation: 1
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:components: {}
        f:workflow:
          f:ref: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"app.oam.dev/resource-tracker-finalizer": {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:latestRevision:
          .: {}
          f:name: {}
          f:revision: {}
          f:revisionHash: {}
        f:observedGeneration: {}
        f:status: {}
        f:workflow:
          .: {}
          f:appRevision: {}
          f:contextBackend: {}
          f:finished: {}
          f:mode: {}
          f:startTime: {}
          f:status: {}
          f:steps: {}
          f:suspend: {}
          f:terminated: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: gated-app
  namespace: frozen
  uid: 40c5b4b8-23ac-483b-aa88-5026aa539f3b
spec:
  components: []
  workflow:
    ref: gated
status:
  conditions:
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Parsed
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Revision
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Policy
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Render
  latestRevision:
    name: gated-app-v1
    revision: 1
    revisionHash: 8a036e9cd17048e9
  observedGeneration: 1
  status: workflowSuspending
  workflow:
    appRevision: gated-app-v1
    contextBackend:
      apiVersion: v1
      kind: ConfigMap
      name: workflow-gated-app-context
      namespace: frozen
    finished: false
    mode: StepByStep-DAG
    startTime: "2027-01-04T16:50:36Z"
    status: suspending
    steps:
    - firstExecuteTime: "2027-01-04T16:50:36Z"
      id: mrvprxtstf
      lastExecuteTime: "2027-01-04T16:50:36Z"
      message: hello
      name: greet
      phase: succeeded
      type: print-message-in-status
    - firstExecuteTime: "2027-01-04T16:50:36Z"
      id: 5m9kmlfs7r
      lastExecuteTime: "2027-01-04T16:50:36Z"
      name: read
      phase: succeeded
      type: read-object
    - firstExecuteTime: "2027-01-04T16:50:36Z"
      id: 2445zqzvlg
      lastExecuteTime: "2027-01-04T16:50:36Z"
      message: Suspended by field approval
      name: ticket
      phase: suspending
      reason: Suspend
      type: ticket
    suspend: true
    terminated: false
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  finalizers:
  - app.oam.dev/resource-tracker-finalizer
  generation: 1
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:components: {}
        f:workflow:
          f:steps: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"app.oam.dev/resource-tracker-finalizer": {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:appliedResources: {}
        f:conditions: {}
        f:latestRevision:
          .: {}
          f:name: {}
          f:revision: {}
          f:revisionHash: {}
        f:observedGeneration: {}
        f:status: {}
        f:workflow:
          .: {}
          f:appRevision: {}
          f:contextBackend: {}
          f:finished: {}
          f:mode: {}
          f:startTime: {}
          f:status: {}
          f:steps: {}
          f:suspend: {}
          f:terminated: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: halfway
  namespace: frozen
  uid: 19efc9ae-98b7-4303-a77f-fb197f1041bb
spec:
  components: []
  workflow:
    steps:
    - name: applied
      properties:
        value:
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: applied
            namespace: frozen
      type: apply-object
    - name: wait
      type: suspend
    - name: intended
      properties:
        value:
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: intended
            namespace: frozen
      type: apply-object
status:
  appliedResources:
  - apiVersion: v1
    creator: workflow
    kind: ConfigMap
    name: applied
    namespace: frozen
  conditions:
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Parsed
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Revision
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Policy
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Render
  latestRevision:
    name: halfway-v1
    revision: 1
    revisionHash: a45980124fd8eb92
  observedGeneration: 1
  status: workflowSuspending
  workflow:
    appRevision: halfway-v1
    contextBackend:
      apiVersion: v1
      kind: ConfigMap
      name: workflow-halfway-context
      namespace: frozen
    finished: false
    mode: StepByStep-DAG
    startTime: "2027-01-04T16:50:36Z"
    status: suspending
    steps:
    - firstExecuteTime: "2027-01-04T16:50:36Z"
      id: 7gqrtktq2k
      lastExecuteTime: "2027-01-04T16:50:36Z"
      name: applied
      phase: succeeded
      type: apply-object
    - firstExecuteTime: "2027-01-04T16:50:36Z"
      id: cgfff85wrf
      lastExecuteTime: "2027-01-04T16:50:36Z"
      message: Suspended by field suspend
      name: wait
      phase: suspending
      reason: Suspend
      type: suspend
    suspend: true
    terminated: false
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  finalizers:
  - app.oam.dev/resource-tracker-finalizer
  generation: 2
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:components: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"app.oam.dev/resource-tracker-finalizer": {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:appliedResources: {}
        f:conditions: {}
        f:latestRevision:
          .: {}
          f:name: {}
          f:revision: {}
          f:revisionHash: {}
        f:observedGeneration: {}
        f:services: {}
        f:status: {}
        f:workflow:
          .: {}
          f:appRevision: {}
          f:contextBackend: {}
          f:endTime: {}
          f:finished: {}
          f:mode: {}
          f:startTime: {}
          f:status: {}
          f:steps: {}
          f:suspend: {}
          f:terminated: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: shop
  namespace: frozen
  uid: dbf4f098-4133-481f-a920-71716cbb0b20
spec:
  components:
  - externalRevision: web-two
    name: web
    properties:
      image: shop:2
    type: webservice
  - name: note
    type: note@v1
  - name: key
    properties:
      objects:
      - apiVersion: v1
        kind: Secret
        metadata:
          name: key
        stringData:
          key: two
    type: k8s-objects
status:
  appliedResources:
  - apiVersion: v1
    creator: workflow
    kind: ConfigMap
    name: note
    namespace: frozen
  - apiVersion: v1
    creator: workflow
    kind: Secret
    name: key
    namespace: frozen
  - apiVersion: apps/v1
    creator: workflow
    kind: Deployment
    name: web
    namespace: frozen
  conditions:
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: Available
    status: "True"
    type: Parsed
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: Available
    status: "True"
    type: Revision
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: Available
    status: "True"
    type: Policy
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: Available
    status: "True"
    type: Render
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: Workflow
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: ReconcileSuccess
    status: "True"
    type: Ready
  latestRevision:
    name: shop-v2
    revision: 2
    revisionHash: 3cc457f103eedf35
  observedGeneration: 2
  services:
  - healthy: true
    message: Ready:1/1
    name: web
    namespace: frozen
    workloadDefinition:
      apiVersion: apps/v1
      kind: Deployment
    workloadHealthy: true
  - healthy: true
    name: note
    namespace: frozen
    workloadDefinition:
      apiVersion: ""
      kind: ""
    workloadHealthy: true
  - healthy: true
    name: key
    namespace: frozen
    workloadDefinition:
      apiVersion: ""
      kind: ""
    workloadHealthy: true
  status: running
  workflow:
    appRevision: shop-v2
    contextBackend:
      apiVersion: v1
      kind: ConfigMap
      name: workflow-shop-context
      namespace: frozen
    endTime: "2027-01-04T16:50:36Z"
    finished: true
    mode: DAG-DAG
    startTime: "2027-01-04T16:50:35Z"
    status: succeeded
    steps:
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: ngmvqlt6pv
      lastExecuteTime: "2027-01-04T16:50:36Z"
      name: web
      phase: succeeded
      type: apply-component
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: 5s526q8d49
      lastExecuteTime: "2027-01-04T16:50:36Z"
      name: note
      phase: succeeded
      type: apply-component
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: 6k7mlbbrs7
      lastExecuteTime: "2027-01-04T16:50:36Z"
      name: key
      phase: succeeded
      type: apply-component
    suspend: false
    terminated: false
---
apiVersion: core.oam.dev/v1beta1
kind: ApplicationRevision
metadata:
  annotations:
    lateen.dev/application-uid: dd84c034-afe0-4709-aed0-08c05be083c9
    lateen.dev/spec-digest: 0f9d79343b7ce4d4
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  labels:
    app.oam.dev/app-revision-hash: 31eca8480ba83bbb
    app.oam.dev/name: canary
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/application-uid: {}
          f:lateen.dev/spec-digest: {}
        f:labels:
          .: {}
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dd84c034-afe0-4709-aed0-08c05be083c9"}: {}
      f:spec: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:35Z"
  name: canary-v1
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: canary
    uid: dd84c034-afe0-4709-aed0-08c05be083c9
  uid: 8746f5bf-4008-4fe6-8ba8-a3be0187093b
spec:
  application:
    metadata: {}
    spec:
      components: []
  compression:
    data: KLUv/WQ4PuWOAPrVUCMu0Ixq2yN7ETuhJMmhKfYmtksmvo+wiqdfAv3q4GZkoSmZCNuZFxFtB/jiAb6YGSUCIAIfAr1OBBbRr17RsiwTUXN/pJJQoMVIZZJK4tcvZEuRmo0ntBj5QMI5XGCBZfDxuDChZ7MXmLbcPK0A4aadpdLsBWgb+IVsYyrnsMl1PhldmP65cJ0IJPZpGnmaRjI+A07bqYVfvSaR3l+94raHMtRIfq9rhxzpCBaQZvhxWRZHKgnGsV+9vtkfBL83I4OFqONc57PxXKbtZXP2A9M/mVbnIM3wY6qFqONfvTjioTtxIep4ImIhGh8B0sHhV69JKri/TqG+pNK+tud2H5YmKjF+deswJUFEHOJ7qqT4ni6RmajEqDcM6JIoLd/rIG9vIaRm1FSWcQQuRTZt53+erck0O/tIuM367Swhzd0PdABpb/kgPYYsLsPoe7fua0sqNe7goT4H5yXub8N9PBjLe5omKsW2D21JSW4/QtGBto1MTFSK7fzc3CwEJYoiiyiyiB4MUOkdCK+kacThe5omDpXiQvS3/W9MSoru4QEiqdSskNmo2xa+/ZgmKkm8NRjQJUmxiCyiaACVojJubyHcpiyywk9KZBE9IPCAgEoP/SVlH/gqbfRHwaaJQ6X40F9SEoT6dtgklRaijtNEpbj8cJ/Dl5S0jCNw42MlSaV90CclfTtsHCrF721/zlmaqMT2xaREqbcCh01SaZm+uE47KQmC2sqSSuu000QlfWX01yUlQejvAyLiEFlmcerLQmdJpXaOcCHgp0l5kFRimjHSRKV2fmXc3tM0CaneQ3/Nmb/D+JzOYZPLqMsEHvp76A/uwz2dD73x0F/G3o/cXr0BgfqrF9PqnH/G73UPBD6I67Q/upPK46jcHnx051ev+NEdB/brkAyW4XeE5v7IjNzYtGlI1fahFC4wjP7q1c6RIwszMoiMv30oBSXx0N+vXg/6Ux76y/ZUDxypJGLbhzL+cp1P6E3Gtg+lwIwu3MaOJCGVaDJuGoWf8e1iPBw2AEglsQ+HjRi3N8KNtcnn7HUkGR/qx4UYbJ2JSVoZGZOcTCIich/02TCLvLQaUu2DvjfCkIycDSez8cn3ZvaVLXwLIfroDuPtvDbSakjlHmbWQYYA/XPL0NNhr5BRQEAY4FJ50e3zL+f1JeR1lNY03zsbhhYj16nIjHwYoICGVMt4hW+PNsv8+sVNfH5kO8fIDm7DgmNt7NcvtpAZVsArPvqEbbeQViqJdn6F6HP40Z1c59N5liSzUJ2YCzWfU+JtHxklPgFq7QCjC3/9eoaSZPgBfQHntfF4ovP6MrLzCbX2/H68gvPa+H7crfPZnBHqvqf57J7mLPKiY20sIc0fmYII8fvxCuue5pFfvRLyOp/QI5Xvx136Z1z3NIcAgu7WcYUBICDobis8j7mHBwPSyqjpsCem4p/MPjtuuY/8uM8EDzQmYlP+XmYhSwh+ZMjCZJo7+ep8xrS+Ny5svFtoGIAbWQtpZUamFSGVtAdppZKAGDdvtPY0Wnte+mcRp0qrATOslVaqBgwKJ/RmkhEZNz752359P+7ic0KPZBZqY8tk5Izr+LMp3MjGZDbyg3RwWFyqhtUkF5cNLy6V8+qa0z3oFwh+b4xQomXw8YtUIPi9Ewh+b0JvLBxppZVKKmmllYriyOb0xpERvy0jYyHb5oTeOFI9jz2PpYoqTiK9kd5IL+MY45gjVfz1KzJtucmWOKOZDtP1T6VZXa5ToSa/LLynaa3T/vXrl/byFOy3s1TJYa8uFfRn2zb+YvviSsU0Y6xU/7x/vFfEe2fkfB5LK1VaaUXk89jz2PLsuKW0UkXFLPSGcACTvMi4yIgFGZdsuFfUWKZQQju/Nju4/6tX6vOPC0kC8vtxtkBDKqa5Exc6FfFXr4VPY20kDlOzOePGuIw9//g6/l+9mG2sTUZ1UtNh7EggGlIxznDfw+FrSAVpWwhN+bn55UfITa4D9WNGBruS30dGpp0thcIehPzqlc43XScnGhcgOoHBnOKx/9Wr21k2JipSs/c5oMBldCe8f8etw+JHdzLymzMz36+E9+9URJCQmkwvhZJgS8Gy1OznQq+oV6RMUkk8O26/esXnjMxup8N0MwEIuluXTGs+j2Vzxo/7TLAw1/nciD8047NjCnBZa1MFGHUKDMD9+LSJil4PqujGMm7BoTepxGW8PR96Y7/RZNZpZ2RN/3zoj3nQYLDOR7hNw0w+Z8OpPPRGxQQFhAcaExVpNQRRFEVOob4AJtmrF9tHAUFtnQBgSdUrrX+8NYcO2jaSVj7057ixNg0nBtNHPmdszSH0he4ykpLt1IwbYQkQ3Ai3hZAQdMi+sqRE+5zFJYKJSvHtU2xsT7OvHx0qxQi8Ii639zRC20Cz/sIICLKv8Ckc9voESAeHVA57fb16Rb96RcZfQq0uJT4hG8+lqIiiKPVKqwHDWg5rKYjRvZBWqoVojOsShfOPD0tK6pUZGZkWBluHOXCw7aGRGYfzTXdC5F4QowsvMPvKvCczIuJXHzDAw8OzIEvEQ2ZkO7/C7ZXAbARufPgSn9dvYEj1jwPMtubwotfC9sWF2W+VXCSV0kSl+Lx+r+hBFRCRCKniNmDobb1yH1TxcLFowAxrOeJDf796Lch9UMUCNamA/hZELOiVirmIHDz0l1ZDRC/4ZeHoFUUIVAhUCNRoH/jNyQm9yWxOSDNUJ8bXfQsvGiyPYa0Gy2NYK6112ktvhCHLy4Yzm/MpZp12Pxe9FqU9/ZPRbQmpS4p0cOjVyyLqZbE8R5TWexYrJihSSesxj4O0UjUgPJBKWmmlakxUTFJRwE3zxIf+lpdK1Fh+IVD/V6+XqXojDPnVa/ISerPgolevqJdF9OCweB5TIgc7br96WUQW0UN/D73hSBUf+nvo71V0++z2eXHZ8OIaMGRkZFqpJum8vsWlmuTiUi1OOdY28b0fOcJ9zmFzsbhs+CEjIrKBRSTBJDkZAQ8Pz0oJsuG0cMSNTzanBAm9cTD0tmw4g9WoglSOMaQMzcgAGABBAEIIAAwQCsZxHrfcAxIAALhIz6KcYw4ZAgACACARAABAQAAAAQCmCoCMRuqmZPSe1B52GXJVZqT2NLmE67uY1jHgGFw9XUFBBHAl/iDdFuK4gm0tEgxVhsSVjqTiqzFeu72yGmKmWWYjYENJLd8FsvWuTkRlJQ9IAVWf26mwvXZjdvPOyz7pLzvvcIsHM6EHOBR5HhMXGRQ1n+HAgdVT+Fha7AVKdOhATE2yRLkbLztbPhybBeKjHN//ZjfTsXfrzY4VaFT6w0kNI0mte3suYBp+btSXNoz5jSNaHSCFT8wHNBG/umCdEIGXWomSvpwm2SUAkqmz6whAS0SHStLXw8gl2u36NSJPlxAXyF/u6KC6KSFTfL0uIAvq83dUvuhCf/h50dh+wV3WRGWxbex9AZzIqU6+GhUspajqAy1HBrKtsVoWQG5RAcEfg6Eco4aQVg+eK546FLJE1y8SxL5SGKolVLKBcFZtkW4/xS+hdTgREMTuWqDFNaJIR0urooOsgN+gZHyHisujdqWL/K12G6R/G1biVIBmQOsM6yZSRvCcRi0gNW+R9CXtOpvCvdHa1VOpOjTpNmKUwaS8dnn/rOUiim1EJ5dRpKiHcE26410riJQXIClZAtKqmt9gdlG3uzJgRElYFhrDDghNt3ApDPJsrfQKdwi0VBOj6ncag2iJkCdqZvn6MPb6HhWA1ke7lKEqF5/oojbr4nlsWQUnLEGHDofnRNG4vyltg55eY3Xm/SymPdSPYBtuOG5hrjN2ZiyGo45z5ApLvr4KkcBaCTh3qucqAhq0ff+JGfNoGpqzJcMd7VIzTHqp6kYtxXX1hjI96/SvaC6RHcNTY9J+XCOgPRBeMm1b+ybfRscHvffQaQJ4QFBH7M3R8NQ+GDPKmQtzRjt4J7/fbku0cWoCUp5JjyQuayZu60Ovu8R+JxDQCz+ceUs780HyqkjDrIUaSXm28C0R0X+8mamOkxUwsFLSI1L04CQ+0cldWm8e+jDDX8lqUUajrN4VuqWvUOilZRZ5fquB2/NV9nVj8g7fSq1EkyIi/uPmfIduQgfq22OKuoaQoeN5CEkphk2EvjCEA7b4+0BhgleQRyck+Hd09cmP0MLLTpsgCTUv+/NJ8QOCsJqmhcX9NHvVcmtdlENBeGecMEFalYrQ77+GhCNaS0LFtWQxCvg66QKG4v1f2tNYCe7WvsXO6MBTPFj+1qHMNNMgCU22pSetnpVCzhrGOrFGXYdBNQ7yPEEylmRkqQTcBe89znMTYgB2mSg4ZLBIqddA4jaiZoDhy09c+HFOYtLwpInQNpzceVXVoBWsjd3o4a9XrxTIKDyeHaKLuubZ1K+QpMBEAxl1dR9Ir+zGF5+JWQLpUwnVrSWPMkBjPFJMjC+C4CR01YERdJ1LczJGCPGYc4SvrPErX6FPUQ6KEKQ2fDzlbN8HGMIEcSsZv0/QsIxS6awyzP0YhWBks2oZWu7DzyQd1cgRMUM24MBqEzRBhNVGKfCTxr2elRbvJDr3OHDRe2krqZaaaXydnHVj6CNYigtW3rvFbO6JqWb+SFFzmlcD7uzxmewLW8+wOYPQHGCXAjNwleEih8pKrW0ZUYUQAkvhUIR8yrhK+05PSbyQhbnMT0Tqj+j+JaEDLJSCNNGOWaiI7FKAEfOUBys/O1Cg4zZXf5rFqpTgti6B7BBfPzbdM2r63D7YTTz9ZmqfBF4D4N6QUSFiWMyt06UIDVxXu+15KptOU99RGPoxzwlynm778c0VcwZ+kmgGttczMzV5YGHr2IF0Gq0ocbKhRljuzbz8yqU6eLKawBEOm9IGqfk4X3PJvKsGmX5ZQUW+Z/6ygjEP87uqYj6nAHswhu0GLFZgsVUK0JBJe6YPWnxcIcBnCM2I/PRwFTwn6DVK6Y0CewDu4JZjIs8b157gJsLm3SLPTB+K/aCMBxSaS0WF2IEctjq32BRRXyorMOzkZlq62JiqZl7HEIkvrLI0kLBFGxQ6ms2R2bFImp/ksuepDvOmH6D79w4YqX5Dp4i2FFbPpoHGF+EwZmxuvJ3pFGHlozSNj5RLNf+v0x1UVuH/IZkCzI3sGb4UBiPHK5g6RuY0zmRutN5Nh0syOphsifGUUiKQSKcdMnVK/IYYu4TWHUKc2HeFCeCZm8Cb5Drv88PmuEw7k3go/zMMuZSufml/R5Q1g8ncAcK4uBCEWF7gDv9XhC6WGuRxkIzvDDL69C/3zI/Olwq62I5YUKVAFF0SZkmaDJe88V0a8cTOBXYF3VRjElTprrgvhXMz5GN/80keYNmzk25QiRxIwm4rNUXq52zUY0GprQAx8hBV3IlbTOfS6FAKTVbwWOaCi6iFlQ2rWDjJXgaNoaovrgWv8AvV0nRu3m7+EF+wR4/AR1uNaIUiOOGiG01rpXE+LzJ3WeehkfFgMC9DIVdPsckAKWgBx5FjErrs9NC5sr+Kz1xQiQ406xV4hCZtopUXGTba9CPN7zev1x4n3TCtXtcCASdD1kXoNlHasUQ1OCy1iRWeCk7C+AWh6zlFlSt1yzedEtd/EIUixRMvFLby5nfXOLGh8Jacp69cKnye2w4Lz0VUvShhKHM4aG+y2SuHuMq7de4Ky95yKbPs2QWDKjTHQ9bQYNKNTljlIgnOFpATqQjMl123ntrQ0TxG7Mb/+b7bgDXddkBfudYezHGU1qMUyhqAUtXnxETmSsJ5Ia7nLhBwnsnOMprbWQBtlN8DARhxIbpeFIAltdJypvcUvHVmjy+9W0l4Vu+y07lEC6VblAJO2I1FaY4lor3TfK0rSkNKmtEfw00dxBhHzxbr9cAnb6Sw+dNsvyVsWZAXa4ry52SHoBgR71DKQMrPfMu6tlN0xqJ07QH7DWPaavnU4+f85L31vCdfa2kYMCp/sb30yPspSAjYaXRM5pb4kx9ywMK1mptYsK08cTGA1spgNtDmLVjI8Dr71OpB16mY6W8I5iCkU3mNOA7k07SDJRlUOe3Zlw8BSwjHUygZ+HZnG0Qr/2H4ofgzCXxOVj6SxwNkyPrA+ZF8XXHJp13vXCR7CwzZy2axFXieszA=
    type: zstd
status:
  succeeded: true
  workflow:
    appRevision: canary-v1
    contextBackend:
      apiVersion: v1
      kind: ConfigMap
      name: workflow-canary-context
      namespace: frozen
    endTime: "2027-01-04T16:50:35Z"
    finished: true
    mode: StepByStep-DAG
    startTime: "2027-01-04T16:50:35Z"
    status: succeeded
    steps:
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: d84brvlmg5
      lastExecuteTime: "2027-01-04T16:50:35Z"
      name: release
      phase: succeeded
      type: canary
    suspend: false
    terminated: false
  workflowContext:
    vars: '{}'
---
apiVersion: core.oam.dev/v1beta1
kind: ApplicationRevision
metadata:
  annotations:
    lateen.dev/application-uid: dd84c034-afe0-4709-aed0-08c05be083c9
    lateen.dev/spec-digest: c71a06c73e74f64e
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  labels:
    app.oam.dev/app-revision-hash: 0d8129d660bcf73a
    app.oam.dev/name: canary
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/application-uid: {}
          f:lateen.dev/spec-digest: {}
        f:labels:
          .: {}
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dd84c034-afe0-4709-aed0-08c05be083c9"}: {}
      f:spec: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: canary-v2
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: canary
    uid: dd84c034-afe0-4709-aed0-08c05be083c9
  uid: d454fb92-9609-4130-ae08-c10f0c1b8a24
spec:
  application:
    metadata: {}
    spec:
      components: []
  compression:
    data: KLUv/WQ4PuWOAPrVUCMtwJBo2+NdRculUCaJlf6WXgJN/XhHHrh8bmBUrsDDmTz2WRMx2KoIgiAIgnAXJAIfAh8CrMwFFM8rVg+DwYB4WLcDE4XE0QpMIpgovHr1pRGYuDQ6WoEVKLT2BhrQ5U0/dfTGRTEoTHdxOcFjF+6FyaIYHI3g1Zc+TK19QWUelVTHflRX5gIK2rCENCwh+B6CltzywitWEQjrK1ZPmSPXE4LP2rh9IcwAxYPX/zEYjAlMFJS2XrF63naOPys+AfSRbVGZx6VRVzKHvMiNYz8qnK09eP0fJn1k21es9uG9maePbAvxoI98zQDY0PCKVQST62tLT4cS0k/mmmqzUCShtZ9NmZWgCZCG51wm6DmXjKdEElKyWYW3xYMYz9qcZk4tYOJLTHQtxDUCWXLvu0ZOVHgZdaArbz73wgcvc+MSHtwMKyC3vp4qSn4zp34ylNDSEt7TNfQynr6yq6OpYDiXKJLQY+pIhhLU9J/zJCRTCEQkoce9v7yLWkie56F4HorH4YCEnnmsWrCEtDuXKDKR0NNHvrJ/fShBrzk4TEAJ8aYr+lKZutN/KJKQRbOlwtsCJRQPxfMQkNDLtcypu7Jcb9MfJQ/F45CAQwIJvbdDiTb+Celrp4GiyERC770dShAB6bl9QQnpI9uiSEJP911du0MJ0rUQ1+dQC5SQOudRgp7bl4mE3rNyu9YLRRJa6h5KHsS6QfuCEtKV7mlLRglyPDkXSkhbMooklJ9KvjaUoAn56pgAaYCowmjZDPVeKCHufa4WrEuUVEAJKbwVKJIQ936uZc4ligSY3Hs71qu//f1ia19QlWyowHu793aujtYwvnfjvR0+1n/LPrvx8HzFSuFsrR/fs7bm4RWetuR/zWDi9uWyCv+aecXq/WumYb02oAC6/swA63bgBepjuUTAxNSREmBQlHzFinvfQtTxCfCUdupICRKF93avWDlvl7y3Q25MFSYwUXhMHam0Q2UevRd8TB0pwSqprmwZC3TSInHtsqQ/Pqda4WhvAICJgjraG+8pK2TZ5oK/yMpY4HvPf+oVSxmICFIXFxGMRB4eUJ3zuOyCOKQiYFLnPCtkH/gWl0VFX4PfrOjnUndq4fnXjNLMfDaQioCpNato87XgvGu63sisT18REyYc0DBxr+nvK+bToa8yCWOJ34zLOlqBykjgBToQYEAETKr0BM+aXFR59WqX9+tA7n1vm2vjQttk69Wrpb7KLtAS//oB5b6AFCYK3Pv5SNf+rxlU5pH5tUBFPZmH6om/aNFMHfgs+gGHMQVKqr969esWqKzDuwHms+FoHvPp8C3z6DBufG56Auaz8dx0U+aRF5+nOpf42xrWC+Je22QLH7z/VgMG3nPTE2hrWENesUJfZR4dBybPTTfsx6etYW2B49207QQETHC8m07QuNUcHA5ACl8is5qHST8q+tuWoTrwnzYZVNCAeCz3WRX1hY7/24c6KqwZ/GQeH1LP+tQb3xcWCFwhegEpvECknpMWrAJSmCg4a1k3GGsajDUO+zHPYkIKwj5QCilMEB4ki95LBB/w6Wvwlb16brq9X3QcqKgnW6rgW3za9pGlK0QfKvq2AjY0MBqmZVMEGQ2XZTRMzGfjxeacZzj+rO8heXR50xkwcfxZI44/K3ovFBNIIYUJJkghhUkygbzYywQ+vLKLC/WlvOi9TGBq3GrcwvTSi0BYIawQVqUtpa0JTO/Vq6cw3QXZopVEZFZqPya82VAZiRR5dcG5REpb8qtXr5IZr4E+98KEmPXZMHn/Uqbv1VL3FCaFt0Jh+sZ906wevhnfYuMWUpiQQuoBG7catxi/bRlCCtNLinrzYwOIYIaLDPjgAB8Dl2X1NHSlO8C9n7zN9V+xwnT9Tx9YAD43vRqIgElhzTx1RuK9YqXesM3Foh0TefHpe7pW801r23/FSlG2ueBLBhOZtYzFhAiYlF5X52h3ETA5ydQCy/3ldfjPd0FlPP/hE0DV4tWBT+FeGpEs549XrJB5lsogRAPDIyEqVke49a9YMffCBoQEJrI6ChJXJfUB9880Zdb718wFPi8iont1wP0zEgw4gIkKa0SisFQDXZjIDQZWD6sniWCi8NuWvWL1fvEpqozMSkUFHO+mDRVObNxCXnz/tMlAHZV5VEg7Et9vWwlcFyfLBZRsCSBw/dcwCAlWzpHghip9ob0XTJ4qzY3v3dBfEhVtyfg2sR/f2ykVGgIo8891WVbBX1wWk/duSEBEWKigASGBVITP8zwtPV0AEWTFaqmLcDw5IQBgYGKF1DfNWHtDMoUghe/t2rLNZVmsWOnAX3yMtXurd0MIWihj4lPIOuC4QpapBXS8H/q5UPKo6/UYF0QSek4/Qh9rFv38N5HQu6Alni5zLp+jEfDmqz84D/30j2DWpxsAGxowMevTsWL1vGL1lHbocDa06AdwadQIied5ECukIDxQqkGp5CipGJDCpI98TxuKaP2vWShBrPDiApGqWMosCRKUOfKtMsE8S33gLStHSXUMin4qrkF8eHjFCBDg4NCoB+PBAS+Qez9dWR1QFOL6HM14zedHeIDpGwoUZaw9AyvGUvcYij6nRQaUEIok9JrPZ/U4R2IChAFMTyE8YGWsUJ0j8c6ggLAPlJp47+1esXKA6hwJByki4e0cPDhghUnJ8Eh4b4dUhAd28IpigtXzHp4Pz4fno40/Ly56L4i8+OD1ZN77VKeeAQLDPVAKAsM9UAopbckMVsg+GA6XReRFlxRtydxkYMVIuLEflVSGTjaMwIYGVqwoHlYUDDfxIOV+PQmICEyQckojASlMDQsVYIIUUpgaEBIRTBrssjTvvR3DYfI0GK8Pz3/FyiEmVsg+XrGKOPReHGRgxephRfE4TFA0biXPxLZlr1hRPBTPe7v3bkxgeu/t3tt9ek1/m/4yGi7LaBAeXFwgUpgiyHw6RsMUQUbDxGipbTKIZ/23z9W19iUDo+GyDvjwgBAoHgwiuLgKcHBoFGKAyyLFxNPXIC9igN7LxANWhssGg9WoglSOMaQMzcgAGABBAEIIAAwQCsZxHrfcAxIAALhIz6KcYw4ZAgACACARAABAQAAAAQCmCoCMRuqmZPSe1B52GXJVZqT2NLmE67uY1jHgGFw9XUFBBHAl/iDdFuK4gm0tEgxVhsSVjqTiqzFeu72yGmKmWWYjYENJLd8FsvWuTkRlJQ9IAVWf26mwvXZjdvPOyz7pLzvvcIsHM6EHOBR5HhMXGRQ1n+HAgdVT+Fha7AVKdOhATE2yRLkbLztbPhybBeKjHN//ZjfTsXfrzY4VaFT6w0kNI0mte3suYBp+btSXNoz5jSNaHSCFT8wHNBG/umCdEIGXWomSvpwm2SUAkqmz6whAS0SHStLXw8gl2u36NSJPlxAXyF/u6KC6KSFTfL0uIAvq83dUvuhCf/h50dh+wV3WRGWxbex9AZzIqU6+GhUspajqAy1HBrKtsVoWQG5RAcEfg6Eco4aQVg+eK546FLJE1y8SxL5SGKolVLKBcFZtkW4/xS+hdTgREMTuWqDFNaJIR0urooOsgN+gZHyHisujdqWL/K12G6R/G1biVIBmQOsM6yZSRvCcRi0gNW+R9CXtOpvCvdHa1VOpOjTpNmKUwaS8dnn/rOUiim1EJ5dRpKiHcE26410riJQXIClZAtKqmt9gdlG3uzJgRElYFhrDDghNt3ApDPJsrfQKdwi0VBOj6ncag2iJkCdqZvn6MPb6HhWA1ke7lKEqF5/oojbr4nlsWQUnLEGHDofnRNG4vyltg55eY3Xm/SymPdSPYBtuOG5hrjN2ZiyGo45z5ApLvr4KkcBaCTh3qucqAhq0ff+JGfNoGpqzJcMd7VIzTHqp6kYtxXX1hjI96/SvaC6RHcNTY9J+XCOgPRBeMm1b+ybfRscHvffQaQJ4QFBH7M3R8NQ+GDPKmQtzRjt4J7/fbku0cWoCUp5JjyQuayZu60Ovu8R+JxDQCz+ceUs780HyqkjDrIUaSXm28C0R0X+8mamOkxUwsFLSI1L04CQ+0cldWm8e+jDDX8lqUUajrN4VuqWvUOilZRZ5fquB2/NV9nVj8g7fSq1EkyIi/uPmfIduQgfq22OKuoaQoeN5CEkphk2EvjCEA7b4+0BhgleQRyck+Hd09cmP0MLLTpsgCTUv+/NJ8QOCsJqmhcX9NHvVcmtdlENBeGecMEFalYrQ77+GhCNaS0LFtWQxCvg66QKG4v1f2tNYCe7WvsXO6MBTPFj+1qHMNNMgCU22pSetnpVCzhrGOrFGXYdBNQ7yPEEylmRkqQTcBe89znMTYgB2mSg4ZLBIqddA4jaiZoDhy09c+HFOYtLwpInQNpzceVXVoBWsjd3o4a9XrxTIKDyeHaKLuubZ1K+QpMBEAxl1dR9Ir+zGF5+JWQLpUwnVrSWPMkBjPFJMjC+C4CR01YERdJ1LczJGCPGYc4SvrPErX6FPUQ6KEKQ2fDzlbN8HGMIEcSsZv0/QsIxS6awyzP0YhWBks2oZWu7DzyQd1cgRMUM24MBqEzRBhNVGKfCTxr2elRbvJDr3OHDRe2krqZaaaXydnHVj6CNYigtW3rvFbO6JqWb+SFFzmlcD7uzxmewLW8+wOYPQHGCXAjNwleEih8pKrW0ZUYUQAkvhUIR8yrhK+05PSbyQhbnMT0Tqj+j+JaEDLJSCNNGOWaiI7FKAEfOUBys/O1Cg4zZXf5rFqpTgti6B7BBfPzbdM2r63D7YTTz9ZmqfBF4D4N6QUSFiWMyt06UIDVxXu+15KptOU99RGPoxzwlynm778c0VcwZ+kmgGttczMzV5YGHr2IF0Gq0ocbKhRljuzbz8yqU6eLKawBEOm9IGqfk4X3PJvKsGmX5ZQUW+Z/6ygjEP87uqYj6nAHswhu0GLFZgsVUK0JBJe6YPWnxcIcBnCM2I/PRwFTwn6DVK6Y0CewDu4JZjIs8b157gJsLm3SLPTB+K/aCMBxSaS0WF2IEctjq32BRRXyorMOzkZlq62JiqZl7HEIkvrLI0kLBFGxQ6ms2R2bFImp/ksuepDvOmH6D79w4YqX5Dp4i2FFbPpoHGF+EwZmxuvJ3pFGHlozSNj5RLNf+v0x1UVuH/IZkCzI3sGb4UBiPHK5g6RuY0zmRutN5Nh0syOphsifGUUiKQSKcdMnVK/IYYu4TWHUKc2HeFCeCZm8Cb5Drv88PmuEw7k3go/zMMuZSufml/R5Q1g8ncAcK4uBCEWF7gDv9XhC6WGuRxkIzvDDL69C/3zI/Olwq62I5YUKVAFF0SZkmaDJe88V0a8cTOBXYF3VRjElTprrgvhXMz5GN/80keYNmzk25QiRxIwm4rNUXq52zUY0GprQAx8hBV3IlbTOfS6FAKTVbwWOaCi6iFlQ2rWDjJXgaNoaovrgWv8AvV0nRu3m7+EF+wR4/AR1uNaIUiOOGiG01rpXE+LzJ3WeehkfFgMC9DIVdPsckAKWgBx5FjErrs9NC5sr+Kz1xQiQ406xV4hCZtopUXGTba9CPN7zev1x4n3TCtXtcCASdD1kXoNlHasUQ1OCy1iRWeCk7C+AWh6zlFlSt1yzedEtd/EIUixRMvFLby5nfXOLGh8Jacp69cKnye2w4Lz0VUvShhKHM4aG+y2SuHuMq7de4Ky95yKbPs2QWDKjTHQ9bQYNKNTljlIgnOFpATqQjMl123ntrQ0TxG7Mb/+b7bgDXddkBfudYezHGU1qMUyhqAUtXnxETmSsJ5Ia7nLhBwnsnOMprbWQBtlN8DARhxIbpeFIAltdJypvcUvHVmjy+9W0l4Vu+y07lEC6VblAJO2I1FaY4lor3TfK0rSkNKmtEfw00dxBhHzxbr9cAnb6Sw+dNsvyVsWZAXa4ry52SHoBgR71DKQMrPfMu6tlN0xqJ07QH7DWPaavnU4+f85L31vCdfa2kYMCp/sb30yPspSAjYaXRM5pb4kx9ywMK1mptYsK08cTGA1spgNtDmLVjI8Dr71OpB16mY6W8I5iCkU3mNOA7k07SDJRlUOe3Zlw8BSwjHUygZ+HZnG0Qr/2H4ofgzCXxOVj6SxwNkyPrA+ZF8XXHJp13vXCR7CwzZy2axFR8ueJs=
    type: zstd
---
apiVersion: core.oam.dev/v1beta1
kind: ApplicationRevision
metadata:
  annotations:
    lateen.dev/application-uid: 40c5b4b8-23ac-483b-aa88-5026aa539f3b
    lateen.dev/spec-digest: 011d96824a2a1396
  creationTimestamp: "2027-01-04T16:50:36Z"
  generation: 1
  labels:
    app.oam.dev/app-revision-hash: 8a036e9cd17048e9
    app.oam.dev/name: gated-app
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/application-uid: {}
          f:lateen.dev/spec-digest: {}
        f:labels:
          .: {}
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"40c5b4b8-23ac-483b-aa88-5026aa539f3b"}: {}
      f:spec: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: gated-app-v1
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: gated-app
    uid: 40c5b4b8-23ac-483b-aa88-5026aa539f3b
  uid: 99efe4a3-dabb-4ca5-b323-eb118c092ec0
spec:
  application:
    apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata:
      name: gated-app
      namespace: frozen
    spec:
      components: []
      workflow:
        ref: gated
  workflow:
    apiVersion: core.oam.dev/v1alpha1
    kind: Workflow
    metadata:
      name: gated
      namespace: frozen
    steps:
    - name: greet
      outputs:
      - name: greeting
        valueFrom: parameter.message
      properties:
        message: hello
      type: print-message-in-status
    - name: read
      outputs:
      - name: password
        valueFrom: output.value.data.password
      properties:
        apiVersion: v1
        kind: Secret
        name: login
        namespace: frozen
      type: read-object
    - name: ticket
      outputs:
      - name: ticket
        valueFrom: id
      type: ticket
    - inputs:
      - from: context.name
        parameterKey: value.metadata.name
      - from: greeting
        parameterKey: value.stringData.greeting
      - from: ticket
        parameterKey: value.stringData.ticket
      - from: password
        parameterKey: value.data.password
      name: keep
      properties:
        value:
          apiVersion: v1
          kind: Secret
          metadata:
            namespace: frozen
      type: apply-object
  workflowStepDefinitions:
    apply-object:
      apiVersion: core.oam.dev/v1beta1
      kind: WorkflowStepDefinition
      metadata:
        annotations:
          custom.definition.oam.dev/category: Resource Management
          definition.oam.dev/description: Applies a Kubernetes object, and does not
            wait for it.
        labels:
          app.kubernetes.io/part-of: lateen
        name: apply-object
        namespace: vela-system
      spec:
        schematic:
          cue:
            template: "import \"vela/kube\"\nparameter: {\n\t// +usage=The object\n\tvalue:
              {\n\t\tapiVersion: string\n\t\tkind:       string\n\t\t...\n\t}\n\t//
              +usage=The cluster to apply it to; by default the local one\n\tcluster:
              *\"\" | string\n}\n\napply: kube.#Apply & {\n\t$params: {\n\t\tvalue:
              \  parameter.value\n\t\tcluster: parameter.cluster\n\t}\n}\n"
    print-message-in-status:
      apiVersion: core.oam.dev/v1beta1
      kind: WorkflowStepDefinition
      metadata:
        annotations:
          custom.definition.oam.dev/category: Process Control
          definition.oam.dev/description: Shows a message in the step's status.
        labels:
          app.kubernetes.io/part-of: lateen
        name: print-message-in-status
        namespace: vela-system
      spec:
        schematic:
          cue:
            template: "import \"vela/builtin\"\nparameter: {\n\t// +usage=The message\n\tmessage:
              string\n}\n\nmsg: builtin.#Message & {$params: message: parameter.message}\n"
    read-object:
      apiVersion: core.oam.dev/v1beta1
      kind: WorkflowStepDefinition
      metadata:
        annotations:
          custom.definition.oam.dev/category: Resource Management
          definition.oam.dev/description: Reads a Kubernetes object into `output`.
            It succeeds even if there is none.
        labels:
          app.kubernetes.io/part-of: lateen
        name: read-object
        namespace: vela-system
      spec:
        schematic:
          cue:
            template: "import \"vela/kube\"\nparameter: {\n\t// +usage=The object's
              API version\n\tapiVersion: *\"core.oam.dev/v1beta1\" | string\n\t//
              +usage=The object's kind\n\tkind: *\"Application\" | string\n\t// +usage=The
              object's name\n\tname: string\n\t// +usage=The object's namespace\n\tnamespace:
              *\"default\" | string\n\t// +usage=The cluster to read from; by default
              the local one\n\tcluster: *\"\" | string\n}\n\noutput: kube.#Read &
              {\n\t$params: {\n\t\tcluster: parameter.cluster\n\t\tvalue: {\n\t\t\tapiVersion:
              parameter.apiVersion\n\t\t\tkind:       parameter.kind\n\t\t\tmetadata:
              {name: parameter.name, namespace: parameter.namespace}\n\t\t}\n\t}\n}\n"
    ticket:
      apiVersion: core.oam.dev/v1beta1
      kind: WorkflowStepDefinition
      metadata:
        name: ticket
        namespace: frozen
      spec:
        schematic:
          cue:
            template: "import (\n\t\"vela/builtin\"\n\t\"vela/http\"\n)\nopen: http.#Do
              & {$params: {method: \"POST\", url: \"http://localhost/tickets\"}}\napproval:
              builtin.#Suspend & {$params: {}}\nid: open.$returns.body\n"
---
apiVersion: core.oam.dev/v1beta1
kind: ApplicationRevision
metadata:
  annotations:
    lateen.dev/application-uid: 19efc9ae-98b7-4303-a77f-fb197f1041bb
    lateen.dev/spec-digest: b5835a6f07c62393
  creationTimestamp: "2027-01-04T16:50:36Z"
  generation: 1
  labels:
    app.oam.dev/app-revision-hash: a45980124fd8eb92
    app.oam.dev/name: halfway
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/application-uid: {}
          f:lateen.dev/spec-digest: {}
        f:labels:
          .: {}
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"19efc9ae-98b7-4303-a77f-fb197f1041bb"}: {}
      f:spec: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: halfway-v1
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: halfway
    uid: 19efc9ae-98b7-4303-a77f-fb197f1041bb
  uid: d20b176b-c282-40b1-844f-9b0d4ea2a223
spec:
  application:
    apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata:
      name: halfway
      namespace: frozen
    spec:
      components: []
      workflow:
        steps:
        - name: applied
          properties:
            value:
              apiVersion: v1
              kind: ConfigMap
              metadata:
                name: applied
                namespace: frozen
          type: apply-object
        - name: wait
          type: suspend
        - name: intended
          properties:
            value:
              apiVersion: v1
              kind: ConfigMap
              metadata:
                name: intended
                namespace: frozen
          type: apply-object
  workflowStepDefinitions:
    apply-object:
      apiVersion: core.oam.dev/v1beta1
      kind: WorkflowStepDefinition
      metadata:
        annotations:
          custom.definition.oam.dev/category: Resource Management
          definition.oam.dev/description: Applies a Kubernetes object, and does not
            wait for it.
        labels:
          app.kubernetes.io/part-of: lateen
        name: apply-object
        namespace: vela-system
      spec:
        schematic:
          cue:
            template: "import \"vela/kube\"\nparameter: {\n\t// +usage=The object\n\tvalue:
              {\n\t\tapiVersion: string\n\t\tkind:       string\n\t\t...\n\t}\n\t//
              +usage=The cluster to apply it to; by default the local one\n\tcluster:
              *\"\" | string\n}\n\napply: kube.#Apply & {\n\t$params: {\n\t\tvalue:
              \  parameter.value\n\t\tcluster: parameter.cluster\n\t}\n}\n"
---
apiVersion: core.oam.dev/v1beta1
kind: ApplicationRevision
metadata:
  annotations:
    lateen.dev/application-uid: dbf4f098-4133-481f-a920-71716cbb0b20
    lateen.dev/spec-digest: 92b168672a298a81
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  labels:
    app.oam.dev/app-revision-hash: aa54d0850889d4cc
    app.oam.dev/name: shop
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/application-uid: {}
          f:lateen.dev/spec-digest: {}
        f:labels:
          .: {}
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dbf4f098-4133-481f-a920-71716cbb0b20"}: {}
      f:spec: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:35Z"
  name: shop-v1
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: shop
    uid: dbf4f098-4133-481f-a920-71716cbb0b20
  uid: d65560f3-2833-469a-9d8b-aec2a8168151
spec:
  application:
    metadata: {}
    spec:
      components: []
  compression:
    data: KLUv/WTePa2KACrMzCEuwG5s2yPU51tYWpEtVvpbegnaMBrhLoTNhUsO6QuYCGiLtkH+t2zfVRRFURRwAQ8CDgIEAgxcLMvySCXBOPar1zf7g+D3ZnSwEXWc63w2nsu0vWzOfmD6J9PqnFNEbETjk2oj6vhXL4546E7ciDqmcIjvqZLie7pE5nsd5O3tg9SMmkpFNm3nf56tyTQ7C0m4zfrtLCPN3Q9siLS3nICQKBCltFL9hP1U+sqkktZTCBFu2inSSsU0Z6SSFoQkrVSTfe+kRFEUpV5RpNJaYIW1GmJak3zIJeDh4VnJ2XA2p8IJvZmkihcPjyXVP+8f79Ur6nURLcsyWZYllWhZlskj1a9eHyE3uc6nw15fxmeFnwmsYxGxEY2PAOng8KvXJBXcX6dQX1JpX9tz+2mi0j786tZhMSlRWuKz/WX8H52oxKi3DOgaUVoWakLrfEbNXglHUskI0mPI4jKMvndrUqLUu68tqdR4w0N9Ds5L3N+GC3kylvc0TVSKbSHakpLcfoRig7aVUExUiu383NzsAyWKLqLoIorStieVoM14EGmGH5MSJWgzfiHbCiVBSCYPFZ/tBRBviAhkQJuRICQK7HvveytRlCBURB2niUpx+eE+hy8padsbIKvBkpXQtOH+hE1KWsYSuBGyGkmlfdAnJUFW46FS/N7255yliUpsX0xKlHozcNgklZbpi+u0k5KeOzGptE47TVTSV0Z/XVIShP5CICQOkmUWp74sdJZUaucItwJ+mpSJpBLTnJEmKrXzK+P2nqZJT3noL9tTTTxSScS2EGX85Tqf0JuMbSEqATO6cBs7GgmphibjplH4Gd9uBsShA4BUEgtx6IhxeyXcWJt8zl5HI+ND/bgwg61DMUlrY2OSk0lERO6DPhtmkpcWQ6p90EfOhpPZ+OR7M/vKFr59EH10h/F2Xh1pMaRyDzPrID+A/rll6OmwV8gqICAMcKm86Pb5l/P6EvI6Smua750NQ5uR61jkRj4MUABDqmUcwrdHm2V+/eImPkOynWNkB9cRwbE29utX03Z+tpAZXsAtPvoD2x4hrVQS7fwa0efQnWeNZBaqE3Oh5nNqeFtIRg1/AGo9AaMLf/16hhrJMAR6A86rA/JE5/VlZOcTau35/TgE59Xx/bhb57M5I9R9T/PZPc2Z5EXH2lhGmj/yBAbi9+MQ1j3NJb96JeR1PiFIKt+Pu/TPuO5pXgEE3a1jCANAQNDdQngecw8PBqSVUdNhT0zFP5l9dtxyIflxHwwocFDEpvy9zEKWEPzIkYXJNHfy1fmMaX1vXOh4j9BAAFeyEdLKjUwrQqrRJtJKJQExbu5o7XG09rz0z17HguhXr2hZlqi5Q1JJKNBmpDJJJfErNRtPaDNyQsI5bKCBZfDxuDChZ7MSmLbcsFSalQBtBL+QbUzlHDa5ziejC9M/F65jgcQ+TSVPU0nGh8BpO43wq9dE0vurV9wGUYYqye917ZAlHY9U8devyLTlJlvDGc10mK5/Ks3qch2Lya8I76lKa532r1+/tJefsN/OUqX3NK1UDnt1qaA/27bxF9sXV2ZmZsR7Z+R8HksrVVppReTz2PPY8uy4pbRSRcUs9I5wAJPE2MDIiAYZG+4VOZYpdKCdX5sd3P/VK/X5x40kAfn9OGuAIRXT3IkLHYv4q9fCp7E2Gg5TsznjxriMPf/4Ov5fvZhtrE1GdVLTYexoQDCkYpzhPojDx5AK0rYPmvJz80uoHzM62NX4hWRk2tlWKOzByK9e6XzTdZLCISGiFBnMKx77X726naWDwiI1e98EClxG94H376zD4kd3NvKbMzPfrwPv37FgwIHUZHorlARblpr9SOgV9YqUSSqJZ8ftV6/4nJHZ7XSYbiYAQXfrkmnN57FszvhxHwwW5jqfK3GIZnx2LAFc1tp0AUZdAgjgfnwahUWvB1m0YxmP4NCbVOIy3p4P3bHR34TdbzSZddoZWdM/H/pjJhwO1vkIt2mYyedsOBWHBUXFAwocFBZpMaR6D/01Z/4OHU67V8KR+JzOYZPLqMsEHvp76A8uxD2dD93RnrH3I7dXd0Sg/urFtDrnn/F73ROBE3Gd9kd3UnkcldvER3d+9Yof3XFgvw7pYBl+M9DcIbmRG5s2DKnaQlQCCQyjv3rBjA4i428hKoGSeOjvV68HPVFaCwprOaylIEZXQlqpNqIxrksVzj8+LCmpV25sZFoZbB3W0LANopGZh/NN94HIvSBGF0pg9pV5T2ZExK8+YICHh2dFloiH3Mh2foXb6wCzErgR4kt8Xp9BIdU/EzDbmkOMXlEZt7dwYfviwuy3amAkleLz+jEpD7KAkDCQKv7qBYXe1iv3QRYPl4sFVljrER/6+9WrQe6DLBqoiQX01yCiQa9UDEbU8NBfWgwR3eDXxaNXFCNQI1AjUKN94DcnJ/QmszkjzVCdqPsWYiwsT2GtheUprJXWOu2lV8KR5WXDmc35mHXa/WD0WpT29E9GtyWkLivSwaFXr4uo18XyHlFa71m0oKhIJa3HPA1ppXI8oCCVtNJK5aCwmKSawE3zxIf+lpdK5Fh+I1D/V6+XqXolHPnVa/ISetMA4+Fx8TymRA923H71uoguoof+oDseqeJDfw/9vYpun90+Ly4bXtyCwsZGppVqks7rW1yqSS4u1eKUY20U3/uRI9znHDYYi8uGHzIiIhcuogsmyckuyIbz4hE3PtmcFyT05qHQ27LhiNNKtaAQkXHjk7/tV3xOCJLMQm1smYyccR1/NoUr2ZjMRp5IB4fFpWpYTXJx2bDzurhUzqtrTvegXyD4vTFCiZbBxzFSgeD3TiD4vQm9uXiklVYqqaSVVirKI5vTm0dG/LaNjYVsoTePVM9jz2OpoooTSa+kV9LLOMY4tgSDxqhyVM4xhAzNzAAQAAAAQgg0OCwuDuQ81h4SAADARM+SHMgYMgQABABAIgAAAAEBAAAA0vq2AiVNFz1JWopUu7dvaUxa5kYSaM+YvyeirQHUGcVw2Al4r0vWCFH9AJULmckxNG4AIzk6P0fgumR0qAx5G1b5UxPGdAlxgTx2VDBdODxsYcpf1wrUoEx/5+0XzeoPNi8a2C/UkTUX2UPbfl9Mzj4Vgq4GC5ZlVIGD5JH0bKshliWSW6+ARI/BMoVRtQlsAzneE6lDnyW8fkkT+xMFV22+ohUIYdX+6d7p/BlaxBHPwPNdi9rbI0rgaD9VYsjq/w0KcOwQnhPURnU0fOYOhqhvKJB4IqAbWGIG7ESaB3hWpBZUNKNIwpGGzmb4Hsda2ykgC41xuxydxVNeq/x/WDltYoPR1R8XafIwqlBjPGsFIs8l1RLDQbJV/g3JLprnRgMGKQltkWHygGjvFt5hkATWVF6ZDQFLNXxD/94eRGviPOfy4Wszh9F3pEjqYRRXhtd3IcSMWrsuseOp1TVguT4McqAWpRU3C5SQQavXdJ0IIouxJ/W+3OYjjlCZ2xhLTxsm/Y4b5iqKHr56STChgfPwULblSigadG8PQzNB0jRAbWurNyKP1UySXsq6Uftx5XkLBZ6V+VeldQOJCa8x7x/X0jsPfJcasOL8pqpRoEOvdkQxArAhrAPoLRo87z809vPa3pxQdDMag0eSeyBZWppEJ69lngIkmVgzYmw+hL7Lp18Cgbiw0ZlJvhsfJFIvDdei1Yjxs5Jv5Yi6kczMcDkZw0CBmB4pU7k7CHSic6S03FT0wTzyNhqVKiOw1e+HLv+rEHpJzdqbp2TMbT2VYdkYveE51qra5PaI/zihvkMHoAP17TFmXKfIpnhejQSLYUNCpJiFkVsEfCCa4FnKAzCy/Hf9+Bx4gMKLp048L2qqjxNLIUukZJZ/hVXB2e5VP1Z2UQkF8876d4IcISpi3H8tXiO8CqAS++hrqGR1ivv666KyvFOKbzVeJmU9MphLirVaea5mvPY7dQZraB06Q74eJNrI9ntr6hno61zB2CjLqbsw9GaNvCGsjCVWGZR5dxW9+2pECbkAu8JSMQybOkoGwgGF25eaZd2X78Rwijk9SUM5J2LbcDLnVFUnrUA2WsKBv96NpYSj8MjlUG3UyZhFf/8kBYwNNqrb28DdsRv8+gzxEwCjkg9sLVOSAQRGn44Yq5CCJ2NlI1PQD1lazvgirQSsR+5lvV+hDmkpUkQRvGuDGtPfv6MJGCI6AioZS79Ygxil11lFmKkYMQQzZtLCWNAHmJN1dCLnpUFtgxuoTQgEEXwYRcDnGn+98++rO2bur+Bc2/N2kg61I+MbZwYanp4jclcc+d4QaHMzTCL8MqD23zwNjLMXIxlF2OjRN2cQGLBclAJT6CGjgDyVfa3JHKKwEKiSwttF/jNfifRO9yfe0MLv88dl6Kd1MpJ0AHuZT56EY9Z3or5qwDQ606PkZ28Sety+SqbWcTgx4v4X9XbMTyk2pTQ6lUm7+UHYFSz71tRmCQRNxKd5Wo/ZsManYT4jNHxdMR3teMlpAtrRhgY5z/kqoXcb9c17HwmPRF8tQiD76cezMlHwlDVWwd1EbZU4Q1GXM/f6dG5FpTgQsrSCGw/7a0qj+QRfV6TXVWGNXxTUFYYZuKzAzcPkXVmYz39g0WOo3USKr2HbKgdeu6Qu00ZtMK6B4DPlwWg/dr2Kn6fqDWrpDTb7nnJArxFAzxtWXtAWYV7dAmaMeWL7xf5/Md70KFc7lbGDk2/+9zaUmvpeWfnZ5ZspcLFjMsQ8tCECU1hpaUSyRewUSonNtXKafvjzbrkc1WYe3gP4f48NI5UmOanZ1sPq4Zk8b5+F5MyM4w1yZyolrLvfQSZHd5bK9F/3OAirQsfhN5WWm/wM1wMTBmCDqQtjjtOZ3UU5vXG5pCyF+07ypzT6QGMJC0peCnFbguuOLzoxhUKy8YCfQJFzzbbzG00cTZmkIapNDGskTTi/sN/eMZAwkVMAFsqVvcPuJyKipRZ5HFXyt0GHPnQZCiI4aOulk86RAcoZWLQDjiyuSXTJE5/oFg9DXItt0N1yJkGV7tp2gdmF77WYqMbukyfhhDWUTlKjkt4haZVXUg+pn7BREctk2jyo4RvMPJy4mOkQgA5NxQQfj2kSuIzaVdmMgQsH28tgSVN1wbVgyL+A2p8u3XvNn/AHe1QHfCJptl+whVNbrNHsdprniiK1zzqXWo3XinmVCjl7iqMD3KAtHSnH4riS0ruiygAsPrugszHQ0ipvCy20iAZbUGy06UXa399t7xcnTsG0vJcDAWdB1mJ0JWKh4/rBcQqWZGqbIzxdOmFCtqN2HkKVKrUlNp0y3x9ehSIkgNc7raD5XTUOoRd+FvX0NXuFIbhNTeG5+qrAJAyFpsPZARZi5QAXfbfarnxlrY03y7/DObh187WyrkQm9eiEVBfV6C1aTnRNYB7KdWOIhsnm/mEnvs932gYw6SoOtOVXe22O/ZMtTKF1aPCab8ecozoPCVfkE0ICUYjmvL2dOHIMZ61jlMFTSTRCobseVAALpNJlpq8pPubMzHwR7iQxA70dTzMSjSvdacowYseKOFyWjq07Bci7R2mJllm5R+6sM+dxarjFUj1w4Fbon651J8E2g0hWE6c/zz9UtIho0Pyv6t7wdfY1ntoyEkp1p9Kq4WBb6pvGxDm5vDSn1wt4kBPRIxqAsPiQqc+yYq/vc8LJZj+Qo5OR/WM7Sfd4PNWAtSKwA7wAcWFpDFVFKMjjUieYnd1ESRpWuyc2isg6Nun2jQN5N+VwGlerfeIjK1GkNAgt8XQtgNA+oNMAQKCZZiNF9EJAkYxkBSqB+y6CFUkVWYHRB+8ODJJTFlSg8XAyq2tqV3dMivfFsD/laNEsbcoibMxV92hRHUSUXzLluBoPojmCmtxc5puBxQy3wos1BCGqf0vNL1qIn0JVUspdwdg5YZSPxnAmPiZ1OR5ULEK8K7/31U/TS5cvHymw7ZM=
    type: zstd
status:
  succeeded: true
  workflow:
    appRevision: shop-v1
    contextBackend:
      apiVersion: v1
      kind: ConfigMap
      name: workflow-shop-context
      namespace: frozen
    endTime: "2027-01-04T16:50:35Z"
    finished: true
    mode: DAG-DAG
    startTime: "2027-01-04T16:50:35Z"
    status: succeeded
    steps:
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: 9q58t4g6c5
      lastExecuteTime: "2027-01-04T16:50:35Z"
      name: web
      phase: succeeded
      type: apply-component
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: p8gqglfmzh
      lastExecuteTime: "2027-01-04T16:50:35Z"
      name: note
      phase: succeeded
      type: apply-component
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: qvmx4v9shx
      lastExecuteTime: "2027-01-04T16:50:35Z"
      name: key
      phase: succeeded
      type: apply-component
    suspend: false
    terminated: false
  workflowContext:
    vars: '{}'
---
apiVersion: core.oam.dev/v1beta1
kind: ApplicationRevision
metadata:
  annotations:
    lateen.dev/application-uid: dbf4f098-4133-481f-a920-71716cbb0b20
    lateen.dev/spec-digest: 4cf3e2a0e5049808
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  labels:
    app.oam.dev/app-revision-hash: 3cc457f103eedf35
    app.oam.dev/name: shop
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/application-uid: {}
          f:lateen.dev/spec-digest: {}
        f:labels:
          .: {}
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dbf4f098-4133-481f-a920-71716cbb0b20"}: {}
      f:spec: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: shop-v2
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: shop
    uid: dbf4f098-4133-481f-a920-71716cbb0b20
  uid: ddc716a2-3ef1-4d20-9d73-5e6c92e89324
spec:
  application:
    metadata: {}
    spec:
      components: []
  compression:
    data: KLUv/WTePbWKACrM0CEu0G5q2+N24bewsCKbnvS39NKJcItrlp/2B92V7ZAC1AcTsVhSiQtkH/DFA3zdBBACDQIEAgxYLMviSCXBOPar1zf7g+D3ZnSwEHWc63w2nsu0vWzOfmD6J9PqnE9ELETjk2oh6vhXL4546E5ciDqecIjvqZLie7pE5nsd5O1thNSMmgpFNm3nf56tyTQ7+0i4zfrtLCHN3Q9sgLS3hAARUSBKaaX6Cvup9JVJJa2nEiDctE+klYppxkglLYhIWqkm+95JiaIoSr2iSKX1gBfWaohpTfIhl4CHh2clZ8PZnAon9GaSKlo8OJZU/7x/vFevqJdFtCzLZFmWVKJlWSaOVL96fYTc5DqfDnt9GZ8VfiawTkXEQjQ+AqSDw69ek1Rwf51CfUmlfW3P7aeJSvvwq1uHxaREaYnP9pfxf3SiEqPeMKBLorQs1ITW+YyavRGGpJIRpMeQxWUYfe/WpESpd19bUqnxhof6HJyXuL8N9/FgLO9pmqgU2z60JSW5/QjFBm0bmZioFNv5ubnZCEoUWUSRRRQll3xSCVqMCJBm+DEpUYIW4xeypVASRGTiUPHZXvDwhogABrQYCSKiwL73vrcSRWkABVHHaaJSXH64z+FLSnLJNzxWwpGl0LThfoVNSlrGEbjxsZKk0j7ok5IeK3GoFL+3/TlnaaIS2xeTEqXeDBw2SaVl+uI67aSk505MKq3TThOV9JXRX5eUBKG/D4iIQ2SZxakvC50lldo5wq2AnyYFQlKJacZIE5Xa+ZVxe0/TJE956C/bU0FwpJKIbR/K+Mt1PqE3Gds+VAJmdOE2diQJqUSTcdMo/IxvF+PhsAFAKol9OGzEuL0RbqxNPmevI8n4UD8uxGDrTEzSysiY5GQSEZH7oM+GWeSlxZBqH/SRs+FkNj753sy+soVvI0Qf3WG8nddGWgyp3MPMOsgRoH9uGXo67BUyCggIA1wqL7p9/uW8voS8jtKa5ntnw9Bi5DoVmZEPAxTAkGoZl/Dt0WaZX7+4ic+PbOcY2cFtTHCsjf361bSdny1khhfwio/+wLZPSCuVRDu/QvQ5dOdZksxCdWIu1HxOibd9ZJT4A1DrCRhd+OvXM5Qkww/oDTivjccTndeXkZ1PqLXn9+MSnNfG9+Nunc/mjFD3Pc1n9zRnkRcda2MJaf7IFRiI349LWPc0j/zqlZDX+YQeqXw/7tI/47qneQUQdLeOJQwAAUF3K+F5zD08GJBWRk2HPTEV/2T22XHLfeTHfTCgoDERm/L3MgtZQvAjQxYm09zJV+czpvW9cWHjfUIDAdzITkgrMzKtCKmkQUgrlQTEuHmjtafR2vPSP3sdC6JfvaJlWaLm/kgloUCLkcoklcSv1Gw8ocVICBLOYQMNLIOPx4UJPZulwLTlhqXSLAVoI/iFbGMq57DJdT4ZXZj+uXAdCyT2aRp5mkYyPgRO2+mEX70mkd5fveK2hzLUSH6va4cc6Y5U8devyLTlJlvijGY6TNc/lWZ1uU7F5NeE91SltU77169f2stX2G9nqdJ7mlYqh726VNCfbdv4i+2LKzMzM+K9M3I+j6WVKq20IvJ57HlseXbcUlqpomIWekM4gEleZFxkRIOMDfeKGssUOtDOr80O7v/qlfr840KSgPx+nDXAkIpp7sSFTkX81Wvh01gbicPUbM64MS5jzz++jv9XL2Yba5NRndR0GDsSCIZUjDPc93D4GFJB2jZCU35ufgn1Y0YHu5LfR0amnS2Fwh6E/OqVzjddJycaFCA6gcGc4rH/1avbWTYmKlKz902gwGV0H3j/zjosfnQnI785M/P9OvD+nQoGHEhNppdCSbBlqdkPhV5Rr0iZpJJ4dtx+9YrPGZndTofpZgIQdLcumdZ8HsvmjB/3wWBhrvO5EX9oxmfHEsBlrU0XYNQlgADux6dNVPR6UEU3lvEJDr1JJS7j7fnQGxv9Vdj9RpNZp52RNf3zoT8GQsPBOh/hNg0z+ZwNp9KomKCIQEFjoiIthlTvob/mzN9hw2n3RhgSn9M5bHIZdZnAQ38P/cF9uKfzoTfaM/Z+5PbqDQjUX72YVuf8M36veyAQQlyn/dGdVB5H5Qbhozu/esWP7jiwX4d0sAy/GWjuj8zIjU0bhlRtHyoBBYbRX71gRgeR8bcPlUBJPPT3q9eDHlFaDxbWclhLQYwuhbRSLURjXJconH98WFJSr8zIyLQw2DqsoWHbQyMzDueb7gORe0GMLqTA7CvznsyIiF99wAAPD8+CLBEPmZHt/Aq31wFmI3Djw5f4vD7DQqp/JmC2NYcXvaIybm/hwvbFhdlvlVwkleLz+jEpD6qAiDCQKv7qBwu9rVfugyoeLhYPeGEtR3zo71evBrkPqmigJhXQX4OIBr1SMRdRw0N/aTFEdINfFo5eUYRAhUCFQI32gd+cnNCbzOaENEN1ou5bePFgeQtrPVjewlpprdNeeiMMWV42nNmcj1mn3c9Fr0VpT/9kdFtC6pIiHRx69bKIelkszxGl9Z7FigmKVNJ6zNOQVqpGBApSSSutVI2JikmqCtw0T3zob3mpRI3lFwL1f/V6mao3wpBfvSYvoTcNLh4cFs9jSuRgx+1XL4vIInroD3rDkSo+9PfQ36vo9tnt8+Ky4cU9WMjIyLRSTdJ5fYtLNcnFpVqccqxt4ns/coT7nMPmYnHZ8ENGROQDi+iCSXKyC7LhtHDEjU825wUJvXEs9LZsOOK0Uj1YiMi48cnf9is+J/RIZqE2tkxGzriOP5vCjWxMZiNDSAeHxaVqWE1ycdmw87q4VM6ra073oF8g+L0xQomWwccvUoHg904g+L0JvbFwpJVWKqmklVYqiiOb0xtHRvy2jIyFbKE3jlTPY89jqaKKk0hvpDfSyzjGOLYEg8aoclTOMYQMzcwAEAAAAEIINDgsLg7kPNYeEgAAwETPkhzIGDIEAAQAQCIAAAABAQAAANL6tgIlTRc9SVqKVLu3b2lMWuZGEmjPmL8noq0B1BnFcNgJeK9L1ghR/QCVC5nJMTRuACM5Oj9H4LpkdKgMeRtW+VMTxnQJcYE8dlQwXTg8bGHKX9cK1KBMf+ftF83qDzYvGtgv1JE1F9lD235fTM4+FYKuBguWZVSBg+SR9GyrIZYlkluvgESPwTKFUbUJbAM53hOpQ58lvH5JE/sTBVdtvqIVCGHV/une6fwZWsQRz8DzXYva2yNK4Gg/VWLI6v8NCnDsEJ4T1EZ1NHzmDoaobyiQeCKgG1hiBuxEmgd4VqQWVDSjSMKRhs5m+B7HWtspIAuNcbscncVTXqv8f1g5bWKD0dUfF2nyMKpQYzxrBSLPJdUSw0GyVf4NyS6a50YDBikJbZFh8oBo7xbeYZAE1lRemQ0BSzV8Q//eHkRr4jzn8uFrM4fRd6RI6mEUV4bXdyHEjFq7LrHjqdU1YLk+DHKgFqUVNwuUkEGr13SdCCKLsSf1vtzmI45QmdsYS08bJv2OG+Yqih6+ekkwoYHz8FC25UooGnRvD0MzQdI0QG1rqzcij9VMkl7KulH7ceV5CwWelflXpXUDiQmvMe8f19I7D3yXGrDi/KaqUaBDr3ZEMQKwIawD6C0aPO8/NPbz2t6cUHQzGoNHknsgWVqaRCevZZ4CJJlYM2JsPoS+y6dfAoG4sNGZSb4bHyRSLw3XotWI8bOSb+WIupHMzHA5GcNAgZgeKVO5Owh0onOktNxU9ME88jYalSojsNXvhy7/qxB6Sc3am6dkzG09lWHZGL3hOdaq2uT2iP84ob5DB6AD9e0xZlynyKZ4Xo0Ei2FDQqSYhZFbBHwgmuBZygMwsvx3/fgceIDCi6dOPC9qqo8TSyFLpGSWf4VVwdnuVT9WdlEJBfPO+neCHCEqYtx/LV4jvAqgEvvoa6hkdYr7+uuisrxTim81XiZlPTKYS4q1WnmuZrz2O3UGa2gdOkO+HiTayPZ7a+oZ6Otcwdgoy6m7MPRmjbwhrIwlVhmUeXcVvftqRAm5ALvCUjEMmzpKBsIBhduXmmXdl+/EcIo5PUlDOSdi23Ay51RVJ61ANlrCgb/ejaWEo/DI5VBt1MmYRX//JAWMDTaq29vA3bEb/PoM8RMAo5IPbC1TkgEERp+OGKuQgidjZSNT0A9ZWs74Iq0ErEfuZb1foQ5pKVJEEbxrgxrT37+jCRgiOgIqGUu/WIMYpddZRZipGDEEM2bSwljQB5iTdXQi56VBbYMbqE0IBBF8GEXA5xp/vfPvqztm7q/gXNvzdpIOtSPjG2cGGp6eI3JXHPneEGhzM0wi/DKg9t88DYyzFyMZRdjo0TdnEBiwXJQCU+gho4A8lX2tyRyisBCoksLbRf4zX4n0Tvcn3tDC7/PHZeindTKSdAB7mU+ehGPWd6K+asA0OtOj5GdvEnrcvkqm1nE4MeL+F/V2zE8pNqU0OpVJu/lB2BUs+9bUZgkETcSneVqP2bDGp2E+IzR8XTEd7XjJaQLa0YYGOc/5KqF3G/XNex8Jj0RfLUIg++nHszJR8JQ1VsHdRG2VOENRlzP3+nRuRaU4ELK0ghsP+2tKo/kEX1ek11VhjV8U1BWGGbiswM3D5F1ZmM9/YNFjqN1Eiq9h2yoHXrukLtNGbTCugeAz5cFoP3a9ip+n6g1q6Q02+55yQK8RQM8bVl7QFmFe3QJmjHli+8X+fzHe9ChXO5Wxg5Nv/vc2lJr6Xln52eWbKXCxYzLEPLQhAlNYaWlEskXsFEqJzbVymn748265HNVmHt4D+H+PDSOVJjmp2dbD6uGZPG+fheTMjOMNcmcqJay730EmR3eWyvRf9zgIq0LH4TeVlpv8DNcDEwZgg6kLY47Tmd1FOb1xuaQshftO8qc0+kBjCQtKXgpxW4Lrji86MYVCsvGAn0CRc8228xtNHE2ZpCGqTQxrJE04v7Df3jGQMJFTABbKlb3D7icioqUWeRxV8rdBhz50GQoiOGjrpZPOkQHKGVi0A44srkl0yROf6BYPQ1yLbdDdciZBle7adoHZhe+1mKjG7pMn4YQ1lE5So5LeIWmVV1IPqZ+wURHLZNo8qOEbzDycuJjpEIAOTcUEH49pEriM2lXZjIELB9vLYElTdcG1YMi/gNqfLt17zZ/wB3tUB3wiabZfsIVTW6zR7Haa54oitc86l1qN14p5lQo5e4qjA9ygLR0px+K4ktK7osoALD67oLMx0NIqbwsttIgGW1BstOlF2t/fbe8XJ07BtLyXAwFnQdZidCVioeP6wXEKlmRqmyM8XTphQrajdh5ClSq1JTadMt8fXoUiJIDXO62g+V01DqEXfhb19DV7hSG4TU3hufqqwCQMhabD2QEWYuUAF3232q58Za2NN8u/wzm4dfO1sq5EJvXohFQX1egtWk50TWAeynVjiIbJ5v5hJ77Pd9oGMOkqDrTlV3ttjv2TLUyhdWjwmm/HnKM6DwlX5BNCAlGI5ry9nThyDGetY5TBU0k0QqG7HlQAC6TSZaavKT7mzMx8Ee4kMQO9HU8zEo0r3WnKMGLHijhclo6tOwXIu0dpiZZZuUfurDPncWq4xVI9cOBW6J+udSfBNoNIVhOnP88/VLSIaND8r+re8HX2NZ7aMhJKdafSquFgW+qbxsQ5ubw0p9cLeJAT0SMagLD4kKnPsmKv73PCyWY/kKOTkf1jO0n3eDzVgLUisAO8AHFhaQxVRSjI41InmJ3dREkaVrsnNorIOjbp9o0DeTflcBpXq33iIytRpDQILfF0LYDQPqDTAECgmWYjRfRCQJGMZAUqgfsughVJFVmB0QfvDgySUxZUoPFwMqtrald3TIr3xbA/5WjRLG3KImzMVfdoUR1ElF8y5bgaD6I5gprcXOabgcUMt8KLNQQhqn9LzS9aiJ9CVVLKXcHYOWGUj8ZwJj4mdTkeVCxCvCu/99VP00uXLx96ZSS2
    type: zstd
status:
  succeeded: true
  workflow:
    appRevision: shop-v2
    contextBackend:
      apiVersion: v1
      kind: ConfigMap
      name: workflow-shop-context
      namespace: frozen
    endTime: "2027-01-04T16:50:36Z"
    finished: true
    mode: DAG-DAG
    startTime: "2027-01-04T16:50:35Z"
    status: succeeded
    steps:
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: ngmvqlt6pv
      lastExecuteTime: "2027-01-04T16:50:36Z"
      name: web
      phase: succeeded
      type: apply-component
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: 5s526q8d49
      lastExecuteTime: "2027-01-04T16:50:36Z"
      name: note
      phase: succeeded
      type: apply-component
    - firstExecuteTime: "2027-01-04T16:50:35Z"
      id: 6k7mlbbrs7
      lastExecuteTime: "2027-01-04T16:50:36Z"
      name: key
      phase: succeeded
      type: apply-component
    suspend: false
    terminated: false
  workflowContext:
    vars: '{}'
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 2
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:schematic:
          f:cue:
            f:template: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:configMapRef: {}
        f:latestRevision:
          .: {}
          f:name: {}
          f:revision: {}
          f:revisionHash: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:35Z"
  name: note
  namespace: frozen
  uid: b58265bf-2f7a-4162-ba90-bbbed76505cd
spec:
  schematic:
    cue:
      template: 'output: {apiVersion: "v1", kind: "ConfigMap", data: text: "second"}'
status:
  conditions:
  - lastTransitionTime: "2027-01-04T16:50:35Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  configMapRef: component-schema-note
  latestRevision:
    name: note-v2
    revision: 2
    revisionHash: 27f436db1568fd79
---
apiVersion: v1
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  labels:
    app.oam.dev/name: halfway
    app.oam.dev/namespace: frozen
    oam.dev/render-hash: 946d4a169661421a
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:oam.dev/render-hash: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  name: applied
  namespace: frozen
  uid: be902b46-9959-4b4e-a44a-516fad194d3b
---
apiVersion: v1
data:
  release: '{"format":1,"id":"51c96c8e","claim":{"run":"canary-v2@1799081435","step":"release","stepID":"qzw8z2hhp8","call":"release","digest":"fa7879a6"},"strategy":{"stages":[{"weight":50,"approval":true}],"settle":"100ms","drain":"100ms"},"components":["front"],"members":[{"apiVersion":"apps/v1","kind":"Deployment","namespace":"frozen","name":"front","component":"front","stableRevision":"canary-v1","essence":"90cb6e73","id":"be72b16f","canary":"front-canary-be72b16f","router":"replicas","services":[{"name":"front","canary":"front-canary"}],"hash":"5d9c4b568d","stablePods":"front-5d9c4b568d-.*","replicas":2,"resized":true,"size":1,"weight":50}],"phase":"staging","stage":0,"round":1,"since":"2027-01-04T16:50:36.362332484Z","ready":"2027-01-04T16:50:36.362332484Z","confirmed":"2027-01-04T16:50:36.362332484Z","exposed":true,"gate":{"question":"approve","message":"stage
    1 of 1, at 50%, waits for approval"},"gates":1,"report":{"shares":[{"stablePods":1,"canaryPods":1,"real":50}]}}'
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  labels:
    app.oam.dev/name: canary
    app.oam.dev/namespace: frozen
    lateen.dev/release: 51c96c8e
    oam.dev/render-hash: 28247aa9b8cfba9f
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:lateen.dev/release: {}
          f:oam.dev/render-hash: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:release: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: canary-release-51c96c8e
  namespace: frozen
  uid: 64e45340-26d7-4a22-8228-dcf2e901d12c
---
apiVersion: v1
data:
  openapi-v3-json-schema: '{"type":"object"}'
kind: ConfigMap
metadata:
  annotations:
    lateen.dev/spec-hash: 27f436db1568fd79
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    definition.oam.dev: schema
    definition.oam.dev/name: note
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:openapi-v3-json-schema: {}
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/spec-hash: {}
        f:labels:
          .: {}
          f:definition.oam.dev: {}
          f:definition.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"b58265bf-2f7a-4162-ba90-bbbed76505cd"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: component-schema-note
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: ComponentDefinition
    name: note
    uid: b58265bf-2f7a-4162-ba90-bbbed76505cd
  uid: c6f980e9-d74a-46da-b1cb-0cc4e2a37d85
---
apiVersion: v1
data:
  openapi-v3-json-schema: '{"type":"object"}'
kind: ConfigMap
metadata:
  annotations:
    lateen.dev/spec-hash: 613bc7a5bf6eb3bb
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    componentdefinition.oam.dev/name: note
    definition.oam.dev: schema
    definition.oam.dev/name: note-v1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:openapi-v3-json-schema: {}
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/spec-hash: {}
        f:labels:
          .: {}
          f:componentdefinition.oam.dev/name: {}
          f:definition.oam.dev: {}
          f:definition.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"e7236cda-933f-45c4-84ce-d798d213fe6d"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: component-schema-note-v1
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: DefinitionRevision
    name: note-v1
    uid: e7236cda-933f-45c4-84ce-d798d213fe6d
  uid: b0ec81a1-fc23-475f-bc8b-89aa9835d91a
---
apiVersion: v1
data:
  openapi-v3-json-schema: '{"type":"object"}'
kind: ConfigMap
metadata:
  annotations:
    lateen.dev/spec-hash: 27f436db1568fd79
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    componentdefinition.oam.dev/name: note
    definition.oam.dev: schema
    definition.oam.dev/name: note-v2
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:openapi-v3-json-schema: {}
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/spec-hash: {}
        f:labels:
          .: {}
          f:componentdefinition.oam.dev/name: {}
          f:definition.oam.dev: {}
          f:definition.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"74d05dff-b91f-4757-9749-ea98c0b07aae"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: component-schema-note-v2
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: DefinitionRevision
    name: note-v2
    uid: 74d05dff-b91f-4757-9749-ea98c0b07aae
  uid: 8bd1c69e-af71-4730-8572-0700578f803a
---
apiVersion: v1
data:
  text: first
kind: ConfigMap
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    app.oam.dev/app-revision-hash: 3cc457f103eedf35
    app.oam.dev/appRevision: shop-v2
    app.oam.dev/cluster: ""
    app.oam.dev/component: note
    app.oam.dev/name: shop
    app.oam.dev/namespace: frozen
    app.oam.dev/resourceType: WORKLOAD
    oam.dev/render-hash: 02fac7ecb9873901
    workload.oam.dev/type: note-v1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:text: {}
      f:metadata:
        f:labels:
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/resourceType: {}
          f:oam.dev/render-hash: {}
          f:workload.oam.dev/type: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  name: note
  namespace: frozen
  uid: 91c06a9d-a7c2-4858-8107-49bcc0dcd66e
---
apiVersion: v1
data:
  qzw8z2hhp8.gate: release-51c96c8e-1
  vars: '{}'
kind: ConfigMap
metadata:
  annotations:
    vela.io/startTime: "2027-01-04T16:50:35Z"
  creationTimestamp: "2027-01-04T16:50:35Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:qzw8z2hhp8.gate: {}
        f:vars: {}
      f:metadata:
        f:annotations:
          .: {}
          f:vela.io/startTime: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dd84c034-afe0-4709-aed0-08c05be083c9"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: workflow-canary-context
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: canary
    uid: dd84c034-afe0-4709-aed0-08c05be083c9
  uid: 220fe18c-25c4-4a2c-ba2b-b11a28f286f8
---
apiVersion: v1
data:
  vars: '{}'
kind: ConfigMap
metadata:
  annotations:
    lateen.dev/secret: workflow-ended-context-a7abb
    vela.io/startTime: "2027-01-04T16:50:36Z"
  creationTimestamp: "2027-01-04T16:50:36Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:vars: {}
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/secret: {}
          f:vela.io/startTime: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"10cbd809-50d1-4d29-b78d-fbb92f4a7abb"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: workflow-ended-context
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: WorkflowRun
    name: ended
    uid: 10cbd809-50d1-4d29-b78d-fbb92f4a7abb
  uid: e84f0249-0d30-485c-9430-c033562e4f7c
---
apiVersion: v1
data:
  2445zqzvlg.gate: approval
  vars: '{"greeting":"hello"}'
kind: ConfigMap
metadata:
  annotations:
    lateen.dev/secret: workflow-gated-app-context-39f3b
    vela.io/startTime: "2027-01-04T16:50:36Z"
  creationTimestamp: "2027-01-04T16:50:36Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:2445zqzvlg.gate: {}
        f:vars: {}
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/secret: {}
          f:vela.io/startTime: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"40c5b4b8-23ac-483b-aa88-5026aa539f3b"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: workflow-gated-app-context
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: gated-app
    uid: 40c5b4b8-23ac-483b-aa88-5026aa539f3b
  uid: 24be950c-9a9e-4e0a-901c-b665acfaedd7
---
apiVersion: v1
data:
  hppkcd2s8r.gate: approval
  vars: '{"greeting":"hello"}'
kind: ConfigMap
metadata:
  annotations:
    lateen.dev/secret: workflow-gated-run-context-ae3e5
    vela.io/startTime: "2027-01-04T16:50:36Z"
  creationTimestamp: "2027-01-04T16:50:36Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:hppkcd2s8r.gate: {}
        f:vars: {}
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/secret: {}
          f:vela.io/startTime: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"7746aeef-237e-45e6-b8aa-8fecc35ae3e5"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: workflow-gated-run-context
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: WorkflowRun
    name: gated-run
    uid: 7746aeef-237e-45e6-b8aa-8fecc35ae3e5
  uid: cfe56641-c313-49ac-a9a5-d3182a4a8f7d
---
apiVersion: v1
data:
  cgfff85wrf.gate: suspend
  vars: '{}'
kind: ConfigMap
metadata:
  annotations:
    vela.io/startTime: "2027-01-04T16:50:36Z"
  creationTimestamp: "2027-01-04T16:50:36Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:cgfff85wrf.gate: {}
        f:vars: {}
      f:metadata:
        f:annotations:
          .: {}
          f:vela.io/startTime: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"19efc9ae-98b7-4303-a77f-fb197f1041bb"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: workflow-halfway-context
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: halfway
    uid: 19efc9ae-98b7-4303-a77f-fb197f1041bb
  uid: b27687b7-41df-4086-b52e-aa257852b51f
---
apiVersion: v1
data:
  vars: '{}'
kind: ConfigMap
metadata:
  annotations:
    vela.io/startTime: "2027-01-04T16:50:35Z"
  creationTimestamp: "2027-01-04T16:50:35Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:vars: {}
      f:metadata:
        f:annotations:
          .: {}
          f:vela.io/startTime: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dbf4f098-4133-481f-a920-71716cbb0b20"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: workflow-shop-context
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: shop
    uid: dbf4f098-4133-481f-a920-71716cbb0b20
  uid: b58ee3f7-6c34-455e-bf9b-333921ff3938
---
apiVersion: v1
data:
  openapi-v3-json-schema: '{"type":"object"}'
kind: ConfigMap
metadata:
  annotations:
    lateen.dev/spec-hash: 6f944b85800739e8
  creationTimestamp: "2027-01-04T16:50:48Z"
  labels:
    definition.oam.dev: schema
    definition.oam.dev/name: ticket
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:openapi-v3-json-schema: {}
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/spec-hash: {}
        f:labels:
          .: {}
          f:definition.oam.dev: {}
          f:definition.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"6071445b-beb3-4e31-8d40-ce8eba5066d7"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:48Z"
  name: workflowstep-schema-ticket
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: WorkflowStepDefinition
    name: ticket
    uid: 6071445b-beb3-4e31-8d40-ce8eba5066d7
  uid: 0ee246c9-2c0e-4b2f-b956-91d7fd7e4179
---
apiVersion: v1
data:
  openapi-v3-json-schema: '{"type":"object"}'
kind: ConfigMap
metadata:
  annotations:
    lateen.dev/spec-hash: 6f944b85800739e8
  creationTimestamp: "2027-01-04T16:50:48Z"
  labels:
    definition.oam.dev: schema
    definition.oam.dev/name: ticket-v1
    workflowstepdefinition.oam.dev/name: ticket
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:openapi-v3-json-schema: {}
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/spec-hash: {}
        f:labels:
          .: {}
          f:definition.oam.dev: {}
          f:definition.oam.dev/name: {}
          f:workflowstepdefinition.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"39353788-5912-4796-adb3-76bd99474a02"}: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:48Z"
  name: workflowstep-schema-ticket-v1
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: DefinitionRevision
    name: ticket-v1
    uid: 39353788-5912-4796-adb3-76bd99474a02
  uid: e6d89b7e-f00e-49a4-81c9-1c9724f5054f
---
apiVersion: apps/v1
data:
  apiVersion: core.oam.dev/v1alpha2
  kind: Component
  metadata:
    name: web
  spec:
    workload:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        labels:
          app.oam.dev/app-revision-hash: aa54d0850889d4cc
          app.oam.dev/cluster: ""
          app.oam.dev/component: web
          app.oam.dev/name: shop
          app.oam.dev/namespace: frozen
          app.oam.dev/resourceType: WORKLOAD
          app.oam.dev/revision: web-one
          workload.oam.dev/type: webservice
        name: web
        namespace: frozen
      spec:
        selector:
          matchLabels:
            app.oam.dev/component: web
        template:
          metadata:
            labels:
              app.oam.dev/component: web
              app.oam.dev/name: shop
          spec:
            containers:
            - image: shop:1
              name: web
kind: ControllerRevision
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    app.oam.dev/cluster: ""
    app.oam.dev/component-revision-hash: 755424f6140ab850
    app.oam.dev/name: shop
    app.oam.dev/namespace: frozen
    controller.oam.dev/component: web
    oam.dev/render-hash: 4e255e980e8d28fb
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:labels:
          .: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component-revision-hash: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:controller.oam.dev/component: {}
          f:oam.dev/render-hash: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: web-one
  namespace: frozen
  uid: 0cadcbf9-b677-474f-87e7-a9d08ed55ee4
revision: 0
---
apiVersion: apps/v1
data:
  apiVersion: core.oam.dev/v1alpha2
  kind: Component
  metadata:
    name: web
  spec:
    workload:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        labels:
          app.oam.dev/app-revision-hash: 3cc457f103eedf35
          app.oam.dev/cluster: ""
          app.oam.dev/component: web
          app.oam.dev/name: shop
          app.oam.dev/namespace: frozen
          app.oam.dev/resourceType: WORKLOAD
          app.oam.dev/revision: web-two
          workload.oam.dev/type: webservice
        name: web
        namespace: frozen
      spec:
        selector:
          matchLabels:
            app.oam.dev/component: web
        template:
          metadata:
            labels:
              app.oam.dev/component: web
              app.oam.dev/name: shop
          spec:
            containers:
            - image: shop:2
              name: web
kind: ControllerRevision
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    app.oam.dev/cluster: ""
    app.oam.dev/component-revision-hash: ad3f54a738e4af46
    app.oam.dev/name: shop
    app.oam.dev/namespace: frozen
    controller.oam.dev/component: web
    oam.dev/render-hash: 5d278e3709caf1f2
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:labels:
          .: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component-revision-hash: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:controller.oam.dev/component: {}
          f:oam.dev/render-hash: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: web-two
  namespace: frozen
  uid: 663993bd-0a07-494f-9bc9-017bc8cc6330
revision: 0
---
apiVersion: core.oam.dev/v1beta1
kind: DefinitionRevision
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  labels:
    componentdefinition.oam.dev/name: note
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:componentdefinition.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"b58265bf-2f7a-4162-ba90-bbbed76505cd"}: {}
      f:spec:
        .: {}
        f:componentDefinition:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:metadata:
            .: {}
            f:name: {}
            f:namespace: {}
          f:spec:
            .: {}
            f:schematic:
              .: {}
              f:cue:
                .: {}
                f:template: {}
            f:workload: {}
        f:definitionType: {}
        f:revision: {}
        f:revisionHash: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: note-v1
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: ComponentDefinition
    name: note
    uid: b58265bf-2f7a-4162-ba90-bbbed76505cd
  uid: e7236cda-933f-45c4-84ce-d798d213fe6d
spec:
  componentDefinition:
    apiVersion: core.oam.dev/v1beta1
    kind: ComponentDefinition
    metadata:
      name: note
      namespace: frozen
    spec:
      schematic:
        cue:
          template: 'output: {apiVersion: "v1", kind: "ConfigMap", data: text: "first"}'
      workload: {}
  definitionType: Component
  revision: 1
  revisionHash: 613bc7a5bf6eb3bb
---
apiVersion: core.oam.dev/v1beta1
kind: DefinitionRevision
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  labels:
    componentdefinition.oam.dev/name: note
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:componentdefinition.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"b58265bf-2f7a-4162-ba90-bbbed76505cd"}: {}
      f:spec:
        .: {}
        f:componentDefinition:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:metadata:
            .: {}
            f:name: {}
            f:namespace: {}
          f:spec:
            .: {}
            f:schematic:
              .: {}
              f:cue:
                .: {}
                f:template: {}
            f:workload: {}
        f:definitionType: {}
        f:revision: {}
        f:revisionHash: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: note-v2
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: ComponentDefinition
    name: note
    uid: b58265bf-2f7a-4162-ba90-bbbed76505cd
  uid: 74d05dff-b91f-4757-9749-ea98c0b07aae
spec:
  componentDefinition:
    apiVersion: core.oam.dev/v1beta1
    kind: ComponentDefinition
    metadata:
      name: note
      namespace: frozen
    spec:
      schematic:
        cue:
          template: 'output: {apiVersion: "v1", kind: "ConfigMap", data: text: "second"}'
      workload: {}
  definitionType: Component
  revision: 2
  revisionHash: 27f436db1568fd79
---
apiVersion: core.oam.dev/v1beta1
kind: DefinitionRevision
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  labels:
    workflowstepdefinition.oam.dev/name: ticket
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:workflowstepdefinition.oam.dev/name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"6071445b-beb3-4e31-8d40-ce8eba5066d7"}: {}
      f:spec:
        .: {}
        f:definitionType: {}
        f:revision: {}
        f:revisionHash: {}
        f:workflowStepDefinition:
          .: {}
          f:apiVersion: {}
          f:kind: {}
          f:metadata:
            .: {}
            f:name: {}
            f:namespace: {}
          f:spec:
            .: {}
            f:schematic:
              .: {}
              f:cue:
                .: {}
                f:template: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: ticket-v1
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: WorkflowStepDefinition
    name: ticket
    uid: 6071445b-beb3-4e31-8d40-ce8eba5066d7
  uid: 39353788-5912-4796-adb3-76bd99474a02
spec:
  definitionType: WorkflowStep
  revision: 1
  revisionHash: 6f944b85800739e8
  workflowStepDefinition:
    apiVersion: core.oam.dev/v1beta1
    kind: WorkflowStepDefinition
    metadata:
      name: ticket
      namespace: frozen
    spec:
      schematic:
        cue:
          template: "import (\n\t\"vela/builtin\"\n\t\"vela/http\"\n)\nopen: http.#Do
            & {$params: {method: \"POST\", url: \"http://localhost/tickets\"}}\napproval:
            builtin.#Suspend & {$params: {}}\nid: open.$returns.body\n"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 3
  labels:
    app.oam.dev/app-revision-hash: 31eca8480ba83bbb
    app.oam.dev/appRevision: canary-v1
    app.oam.dev/cluster: local
    app.oam.dev/component: front
    app.oam.dev/name: canary
    app.oam.dev/namespace: frozen
    app.oam.dev/resourceType: WORKLOAD
    oam.dev/render-hash: 8485304ac41c33fc
    workload.oam.dev/type: webservice
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/resourceType: {}
          f:oam.dev/render-hash: {}
          f:workload.oam.dev/type: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app.oam.dev/component: {}
              f:app.oam.dev/name: {}
          f:spec:
            f:containers:
              k:{"name":"front"}:
                .: {}
                f:image: {}
                f:name: {}
                f:ports:
                  k:{"containerPort":8080,"protocol":"TCP"}:
                    .: {}
                    f:containerPort: {}
                    f:name: {}
                    f:protocol: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deployment.kubernetes.io/revision: {}
      f:status:
        f:availableReplicas: {}
        f:conditions:
          .: {}
          k:{"type":"Available"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Progressing"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:terminatingReplicas: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:paused: {}
        f:replicas: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: front
  namespace: frozen
  uid: 5573eebf-299d-4a2c-bc4e-e6074bfa9279
spec:
  paused: true
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.oam.dev/component: front
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.oam.dev/component: front
        app.oam.dev/name: canary
    spec:
      containers:
      - image: front:1
        imagePullPolicy: IfNotPresent
        name: front
        ports:
        - containerPort: 8080
          name: port-8080
          protocol: TCP
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2027-01-04T16:50:36Z"
  generation: 1
  labels:
    app.oam.dev/app-revision-hash: 0d8129d660bcf73a
    app.oam.dev/appRevision: canary-v2
    app.oam.dev/cluster: local
    app.oam.dev/component: front
    app.oam.dev/name: canary
    app.oam.dev/namespace: frozen
    app.oam.dev/resourceType: WORKLOAD
    lateen.dev/canary: be72b16f
    oam.dev/render-hash: f464f9f63404401e
    workload.oam.dev/type: webservice
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/resourceType: {}
          f:lateen.dev/canary: {}
          f:oam.dev/render-hash: {}
          f:workload.oam.dev/type: {}
      f:spec:
        f:replicas: {}
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app.oam.dev/component: {}
              f:app.oam.dev/name: {}
              f:lateen.dev/canary: {}
          f:spec:
            f:containers:
              k:{"name":"front"}:
                .: {}
                f:image: {}
                f:name: {}
                f:ports:
                  k:{"containerPort":8080,"protocol":"TCP"}:
                    .: {}
                    f:containerPort: {}
                    f:name: {}
                    f:protocol: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deployment.kubernetes.io/revision: {}
      f:status:
        f:availableReplicas: {}
        f:conditions:
          .: {}
          k:{"type":"Available"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Progressing"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:terminatingReplicas: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: front-canary-be72b16f
  namespace: frozen
  uid: 2413fc9c-2127-45f7-b22a-c1839ae7aad5
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.oam.dev/component: front
      lateen.dev/canary: be72b16f
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.oam.dev/component: front
        app.oam.dev/name: canary
        lateen.dev/canary: be72b16f
    spec:
      containers:
      - image: front:2
        imagePullPolicy: IfNotPresent
        name: front
        ports:
        - containerPort: 8080
          name: port-8080
          protocol: TCP
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 2
  labels:
    app.oam.dev/app-revision-hash: 3cc457f103eedf35
    app.oam.dev/appRevision: shop-v2
    app.oam.dev/cluster: ""
    app.oam.dev/component: web
    app.oam.dev/name: shop
    app.oam.dev/namespace: frozen
    app.oam.dev/resourceType: WORKLOAD
    app.oam.dev/revision: web-two
    oam.dev/render-hash: 91be29ae1fecc162
    workload.oam.dev/type: webservice
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/resourceType: {}
          f:app.oam.dev/revision: {}
          f:oam.dev/render-hash: {}
          f:workload.oam.dev/type: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app.oam.dev/component: {}
              f:app.oam.dev/name: {}
          f:spec:
            f:containers:
              k:{"name":"web"}:
                .: {}
                f:image: {}
                f:name: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deployment.kubernetes.io/revision: {}
      f:status:
        f:availableReplicas: {}
        f:conditions:
          .: {}
          k:{"type":"Available"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Progressing"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:terminatingReplicas: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: web
  namespace: frozen
  uid: 5fc36192-ac46-4708-bd74-dc08eb7b8bf4
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.oam.dev/component: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.oam.dev/component: web
        app.oam.dev/name: shop
    spec:
      containers:
      - image: shop:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    kubernetes.io/metadata.name: frozen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:kubernetes.io/metadata.name: {}
    manager: frozen.test
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: frozen
  uid: 59448449-c00e-402f-972f-c4693fa2f722
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 2
  labels:
    app.oam.dev/component: front
    app.oam.dev/name: canary
    pod-template-hash: 5d9c4b568d
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deployment.kubernetes.io/desired-replicas: {}
          f:deployment.kubernetes.io/max-replicas: {}
          f:deployment.kubernetes.io/revision: {}
        f:labels:
          .: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:pod-template-hash: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"5573eebf-299d-4a2c-bc4e-e6074bfa9279"}: {}
      f:spec:
        f:replicas: {}
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              .: {}
              f:app.oam.dev/component: {}
              f:app.oam.dev/name: {}
              f:pod-template-hash: {}
          f:spec:
            f:containers:
              k:{"name":"front"}:
                .: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:ports:
                  .: {}
                  k:{"containerPort":8080,"protocol":"TCP"}:
                    .: {}
                    f:containerPort: {}
                    f:name: {}
                    f:protocol: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: kube-controller-manager
    operation: Update
    time: "2027-01-04T16:50:36Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:fullyLabeledReplicas: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:terminatingReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: front-5d9c4b568d
  namespace: frozen
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: front
    uid: 5573eebf-299d-4a2c-bc4e-e6074bfa9279
  uid: a99d6859-f126-40d6-a39f-cae333b0eb51
spec:
  replicas: 1
  selector:
    matchLabels:
      app.oam.dev/component: front
      pod-template-hash: 5d9c4b568d
  template:
    metadata:
      labels:
        app.oam.dev/component: front
        app.oam.dev/name: canary
        pod-template-hash: 5d9c4b568d
    spec:
      containers:
      - image: front:1
        imagePullPolicy: IfNotPresent
        name: front
        ports:
        - containerPort: 8080
          name: port-8080
          protocol: TCP
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2027-01-04T16:50:36Z"
  generation: 1
  labels:
    app.oam.dev/component: front
    app.oam.dev/name: canary
    lateen.dev/canary: be72b16f
    pod-template-hash: 6d9d886477
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deployment.kubernetes.io/desired-replicas: {}
          f:deployment.kubernetes.io/max-replicas: {}
          f:deployment.kubernetes.io/revision: {}
        f:labels:
          .: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:lateen.dev/canary: {}
          f:pod-template-hash: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"2413fc9c-2127-45f7-b22a-c1839ae7aad5"}: {}
      f:spec:
        f:replicas: {}
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              .: {}
              f:app.oam.dev/component: {}
              f:app.oam.dev/name: {}
              f:lateen.dev/canary: {}
              f:pod-template-hash: {}
          f:spec:
            f:containers:
              k:{"name":"front"}:
                .: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:ports:
                  .: {}
                  k:{"containerPort":8080,"protocol":"TCP"}:
                    .: {}
                    f:containerPort: {}
                    f:name: {}
                    f:protocol: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: kube-controller-manager
    operation: Update
    time: "2027-01-04T16:50:36Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:fullyLabeledReplicas: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:terminatingReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: front-canary-be72b16f-6d9d886477
  namespace: frozen
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: front-canary-be72b16f
    uid: 2413fc9c-2127-45f7-b22a-c1839ae7aad5
  uid: b533d8f4-69ec-4219-88b5-ab25ca9cfd29
spec:
  replicas: 1
  selector:
    matchLabels:
      app.oam.dev/component: front
      lateen.dev/canary: be72b16f
      pod-template-hash: 6d9d886477
  template:
    metadata:
      labels:
        app.oam.dev/component: front
        app.oam.dev/name: canary
        lateen.dev/canary: be72b16f
        pod-template-hash: 6d9d886477
    spec:
      containers:
      - image: front:2
        imagePullPolicy: IfNotPresent
        name: front
        ports:
        - containerPort: 8080
          name: port-8080
          protocol: TCP
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2027-01-04T16:50:36Z"
  generation: 1
  labels:
    app.oam.dev/component: web
    app.oam.dev/name: shop
    pod-template-hash: 69bff6485f
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deployment.kubernetes.io/desired-replicas: {}
          f:deployment.kubernetes.io/max-replicas: {}
          f:deployment.kubernetes.io/revision: {}
        f:labels:
          .: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:pod-template-hash: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"5fc36192-ac46-4708-bd74-dc08eb7b8bf4"}: {}
      f:spec:
        f:replicas: {}
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              .: {}
              f:app.oam.dev/component: {}
              f:app.oam.dev/name: {}
              f:pod-template-hash: {}
          f:spec:
            f:containers:
              k:{"name":"web"}:
                .: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: kube-controller-manager
    operation: Update
    time: "2027-01-04T16:50:36Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:fullyLabeledReplicas: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:terminatingReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: web-69bff6485f
  namespace: frozen
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 5fc36192-ac46-4708-bd74-dc08eb7b8bf4
  uid: 08cdd2d6-0f71-4b07-bf95-f82a5c7af1b4
spec:
  replicas: 1
  selector:
    matchLabels:
      app.oam.dev/component: web
      pod-template-hash: 69bff6485f
  template:
    metadata:
      labels:
        app.oam.dev/component: web
        app.oam.dev/name: shop
        pod-template-hash: 69bff6485f
    spec:
      containers:
      - image: shop:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/desired-replicas: "1"
    deployment.kubernetes.io/max-replicas: "2"
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 2
  labels:
    app.oam.dev/component: web
    app.oam.dev/name: shop
    pod-template-hash: 6cd89c5666
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deployment.kubernetes.io/desired-replicas: {}
          f:deployment.kubernetes.io/max-replicas: {}
          f:deployment.kubernetes.io/revision: {}
        f:labels:
          .: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:pod-template-hash: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"5fc36192-ac46-4708-bd74-dc08eb7b8bf4"}: {}
      f:spec:
        f:replicas: {}
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              .: {}
              f:app.oam.dev/component: {}
              f:app.oam.dev/name: {}
              f:pod-template-hash: {}
          f:spec:
            f:containers:
              k:{"name":"web"}:
                .: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
    manager: kube-controller-manager
    operation: Update
    time: "2027-01-04T16:50:36Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:observedGeneration: {}
        f:replicas: {}
        f:terminatingReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: web-6cd89c5666
  namespace: frozen
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: 5fc36192-ac46-4708-bd74-dc08eb7b8bf4
  uid: 2797c09c-f237-4b94-9f8a-9393fe21b71e
spec:
  replicas: 0
  selector:
    matchLabels:
      app.oam.dev/component: web
      pod-template-hash: 6cd89c5666
  template:
    metadata:
      labels:
        app.oam.dev/component: web
        app.oam.dev/name: shop
        pod-template-hash: 6cd89c5666
    spec:
      containers:
      - image: shop:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: core.oam.dev/v1beta1
kind: ResourceTracker
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  finalizers:
  - resourcetracker.core.oam.dev/finalizer
  generation: 1
  labels:
    app.oam.dev/name: canary
    app.oam.dev/namespace: frozen
    app.oam.dev/uid: dd84c034-afe0-4709-aed0-08c05be083c9
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"resourcetracker.core.oam.dev/finalizer": {}
        f:labels:
          .: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/uid: {}
      f:spec:
        .: {}
        f:applicationGeneration: {}
        f:managedResources: {}
        f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: canary-frozen
  uid: 3e87d1b9-3552-422e-963d-088627040057
spec:
  applicationGeneration: 0
  managedResources:
  - apiVersion: apps/v1
    creator: release
    kind: Deployment
    name: front-canary-be72b16f
    namespace: frozen
    trait: 51c96c8e
  - apiVersion: v1
    creator: release
    kind: Service
    name: front-canary
    namespace: frozen
    trait: 51c96c8e
  - apiVersion: v1
    creator: release
    kind: Secret
    name: canary-release-51c96c8e
    namespace: frozen
    trait: 51c96c8e
  - apiVersion: v1
    creator: release
    kind: ConfigMap
    name: canary-release-51c96c8e
    namespace: frozen
    trait: 51c96c8e
  type: root
---
apiVersion: core.oam.dev/v1beta1
kind: ResourceTracker
metadata:
  annotations:
    lateen.dev/run: canary-v1
    lateen.dev/sequence: "1"
  creationTimestamp: "2027-01-04T16:50:35Z"
  finalizers:
  - resourcetracker.core.oam.dev/finalizer
  generation: 1
  labels:
    app.oam.dev/appRevision: canary-v1
    app.oam.dev/name: canary
    app.oam.dev/namespace: frozen
    app.oam.dev/uid: dd84c034-afe0-4709-aed0-08c05be083c9
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/run: {}
          f:lateen.dev/sequence: {}
        f:finalizers:
          .: {}
          v:"resourcetracker.core.oam.dev/finalizer": {}
        f:labels:
          .: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/uid: {}
      f:spec:
        .: {}
        f:applicationGeneration: {}
        f:components: {}
        f:managedResources: {}
        f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: canary-v1-frozen
  uid: aa335bf9-541f-4661-b9db-c0cca9e73f26
spec:
  applicationGeneration: 1
  components:
  - cluster: local
    name: front
    objects:
    - apiVersion: apps/v1
      kind: Deployment
      name: front
      namespace: frozen
    - apiVersion: v1
      kind: Service
      name: front
      namespace: frozen
      output: webserviceExpose
  managedResources:
  - apiVersion: apps/v1
    component: front
    creator: workflow
    hash: 8485304ac41c33fc
    kind: Deployment
    name: front
    namespace: frozen
    raw:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        labels:
          app.oam.dev/app-revision-hash: 31eca8480ba83bbb
          app.oam.dev/appRevision: canary-v1
          app.oam.dev/cluster: local
          app.oam.dev/component: front
          app.oam.dev/name: canary
          app.oam.dev/namespace: frozen
          app.oam.dev/resourceType: WORKLOAD
          oam.dev/render-hash: 8485304ac41c33fc
          workload.oam.dev/type: webservice
        name: front
        namespace: frozen
      spec:
        replicas: 2
        selector:
          matchLabels:
            app.oam.dev/component: front
        template:
          metadata:
            labels:
              app.oam.dev/component: front
              app.oam.dev/name: canary
          spec:
            containers:
            - image: front:1
              name: front
              ports:
              - containerPort: 8080
                name: port-8080
                protocol: TCP
  - apiVersion: v1
    component: front
    creator: workflow
    hash: 0cc4537b1844b82d
    kind: Service
    name: front
    namespace: frozen
    raw:
      apiVersion: v1
      kind: Service
      metadata:
        labels:
          app.oam.dev/app-revision-hash: 31eca8480ba83bbb
          app.oam.dev/appRevision: canary-v1
          app.oam.dev/cluster: local
          app.oam.dev/component: front
          app.oam.dev/name: canary
          app.oam.dev/namespace: frozen
          app.oam.dev/resourceType: TRAIT
          oam.dev/render-hash: 0cc4537b1844b82d
          trait.oam.dev/resource: webserviceExpose
          trait.oam.dev/type: AuxiliaryWorkload
        name: front
        namespace: frozen
      spec:
        ports:
        - name: port-8080
          port: 8080
          protocol: TCP
          targetPort: 8080
        selector:
          app.oam.dev/component: front
        type: ClusterIP
    trait: AuxiliaryWorkload
  type: versioned
---
apiVersion: core.oam.dev/v1beta1
kind: ResourceTracker
metadata:
  annotations:
    lateen.dev/run: halfway-v1
    lateen.dev/sequence: "1"
  creationTimestamp: "2027-01-04T16:50:36Z"
  finalizers:
  - resourcetracker.core.oam.dev/finalizer
  generation: 1
  labels:
    app.oam.dev/appRevision: halfway-v1
    app.oam.dev/name: halfway
    app.oam.dev/namespace: frozen
    app.oam.dev/uid: 19efc9ae-98b7-4303-a77f-fb197f1041bb
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/run: {}
          f:lateen.dev/sequence: {}
        f:finalizers:
          .: {}
          v:"resourcetracker.core.oam.dev/finalizer": {}
        f:labels:
          .: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/uid: {}
      f:spec:
        .: {}
        f:applicationGeneration: {}
        f:intended: {}
        f:managedResources: {}
        f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: halfway-v1-frozen
  uid: c2a42b65-26f6-43b0-9904-6f252126ae7c
spec:
  applicationGeneration: 1
  intended:
  - apiVersion: v1
    kind: ConfigMap
    name: intended
    namespace: frozen
  managedResources:
  - apiVersion: v1
    creator: workflow
    hash: 946d4a169661421a
    kind: ConfigMap
    name: applied
    namespace: frozen
    raw:
      apiVersion: v1
      kind: ConfigMap
      metadata:
        labels:
          app.oam.dev/name: halfway
          app.oam.dev/namespace: frozen
          oam.dev/render-hash: 946d4a169661421a
        name: applied
        namespace: frozen
  type: versioned
---
apiVersion: core.oam.dev/v1beta1
kind: ResourceTracker
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  finalizers:
  - resourcetracker.core.oam.dev/finalizer
  generation: 2
  labels:
    app.oam.dev/name: shop
    app.oam.dev/namespace: frozen
    app.oam.dev/uid: dbf4f098-4133-481f-a920-71716cbb0b20
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"resourcetracker.core.oam.dev/finalizer": {}
        f:labels:
          .: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/uid: {}
      f:spec:
        .: {}
        f:applicationGeneration: {}
        f:managedResources: {}
        f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: shop-comp-rev-frozen
  uid: 2af958c8-de45-4496-879b-1cd214182d76
spec:
  applicationGeneration: 0
  managedResources:
  - apiVersion: apps/v1
    component: web
    kind: ControllerRevision
    name: web-one
    namespace: frozen
  - apiVersion: apps/v1
    component: web
    kind: ControllerRevision
    name: web-two
    namespace: frozen
  type: component-revision
---
apiVersion: core.oam.dev/v1beta1
kind: ResourceTracker
metadata:
  annotations:
    lateen.dev/run: shop-v2
    lateen.dev/sequence: "2"
  creationTimestamp: "2027-01-04T16:50:35Z"
  finalizers:
  - resourcetracker.core.oam.dev/finalizer
  generation: 1
  labels:
    app.oam.dev/appRevision: shop-v2
    app.oam.dev/name: shop
    app.oam.dev/namespace: frozen
    app.oam.dev/uid: dbf4f098-4133-481f-a920-71716cbb0b20
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:lateen.dev/run: {}
          f:lateen.dev/sequence: {}
        f:finalizers:
          .: {}
          v:"resourcetracker.core.oam.dev/finalizer": {}
        f:labels:
          .: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/uid: {}
      f:spec:
        .: {}
        f:applicationGeneration: {}
        f:components: {}
        f:managedResources: {}
        f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: shop-v2-frozen
  uid: 7b63a815-36d4-4570-800a-7e200225b996
spec:
  applicationGeneration: 2
  components:
  - name: web
    objects:
    - apiVersion: apps/v1
      kind: Deployment
      name: web
      namespace: frozen
  - name: note
    objects:
    - apiVersion: v1
      kind: ConfigMap
      name: note
      namespace: frozen
  - name: key
    objects:
    - apiVersion: v1
      kind: Secret
      name: key
      namespace: frozen
  managedResources:
  - apiVersion: apps/v1
    component: web
    creator: workflow
    hash: 91be29ae1fecc162
    kind: Deployment
    name: web
    namespace: frozen
    raw:
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        labels:
          app.oam.dev/app-revision-hash: 3cc457f103eedf35
          app.oam.dev/appRevision: shop-v2
          app.oam.dev/cluster: ""
          app.oam.dev/component: web
          app.oam.dev/name: shop
          app.oam.dev/namespace: frozen
          app.oam.dev/resourceType: WORKLOAD
          app.oam.dev/revision: web-two
          oam.dev/render-hash: 91be29ae1fecc162
          workload.oam.dev/type: webservice
        name: web
        namespace: frozen
      spec:
        selector:
          matchLabels:
            app.oam.dev/component: web
        template:
          metadata:
            labels:
              app.oam.dev/component: web
              app.oam.dev/name: shop
          spec:
            containers:
            - image: shop:2
              name: web
  - apiVersion: v1
    component: note
    creator: workflow
    hash: 02fac7ecb9873901
    kind: ConfigMap
    name: note
    namespace: frozen
    raw:
      apiVersion: v1
      data:
        text: first
      kind: ConfigMap
      metadata:
        labels:
          app.oam.dev/app-revision-hash: 3cc457f103eedf35
          app.oam.dev/appRevision: shop-v2
          app.oam.dev/cluster: ""
          app.oam.dev/component: note
          app.oam.dev/name: shop
          app.oam.dev/namespace: frozen
          app.oam.dev/resourceType: WORKLOAD
          oam.dev/render-hash: 02fac7ecb9873901
          workload.oam.dev/type: note-v1
        name: note
        namespace: frozen
  - apiVersion: v1
    component: key
    creator: workflow
    hash: 2d28b1dd1b8f6c04
    kind: Secret
    name: key
    namespace: frozen
  type: versioned
---
apiVersion: v1
data:
  cargo: H4sIAAAAAAAA/+xSTW8TMRS88zPm7LSbbCiLb4jeqNSqquBQ5fDW+0qWev0s200VIv935KRdojRS4QASErfVzodmnmcDab+xSRH69nYD8v1nDrEXBw3yPp6uplC4710HjXP2VtYDuwSFgRN1lAh6A0st21i+yPsToeGk49UpeT8JvOqL3WRJcQmNesqGmnlTtdTUbdtCHUqunxTQMOQorCfbCPssYx9i4gANK4bsISqDF1dCatwF2Ybdxx0NPJofwaInwzvtd3YHhMBRHoLhm7UvnC+X158uLj+cQ+Enw3Ucnvs28+ZtXc3JzKemru8MFB4l3FuhbvRMO69HbiOHVW8YWeEp5XOBI8GyQvRsytUDe9sbitAzhciWTZJQgIGSWV4cfZ2XZ8pZIfHgLSXeil994d87dd5LbMQl6h2HMrwN+oG+jnX1FC/6ewlpRx2VVxISdFM11cgurEn5UxRBkhix0Lj5eIW8yIucc16ovzHzqmums/fd2VnVmrt3Nf3SzGf/wsz/r/e19c7+5HoX+c2PAAAA//+R6mFHswUAAA==
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  labels:
    app.oam.dev/name: canary
    app.oam.dev/namespace: frozen
    lateen.dev/release: 51c96c8e
    oam.dev/render-hash: a6f081b6263843e0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:cargo: {}
      f:metadata:
        f:labels:
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:lateen.dev/release: {}
          f:oam.dev/render-hash: {}
      f:type: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  name: canary-release-51c96c8e
  namespace: frozen
  uid: 5224d8d0-3f86-4716-b162-707cda0a88a5
type: lateen.dev/release
---
apiVersion: v1
data:
  key: dHdv
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    app.oam.dev/app-revision-hash: 3cc457f103eedf35
    app.oam.dev/appRevision: shop-v2
    app.oam.dev/cluster: ""
    app.oam.dev/component: key
    app.oam.dev/name: shop
    app.oam.dev/namespace: frozen
    app.oam.dev/resourceType: WORKLOAD
    oam.dev/render-hash: 2d28b1dd1b8f6c04
    workload.oam.dev/type: k8s-objects
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:key: {}
      f:metadata:
        f:labels:
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/resourceType: {}
          f:oam.dev/render-hash: {}
          f:workload.oam.dev/type: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  name: key
  namespace: frozen
  uid: 285e2c0a-94ba-4320-a8c6-d8f908089d7f
type: Opaque
---
apiVersion: v1
data:
  password: Y29ycmVjdGhvcnNl
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:stringData:
        f:password: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  name: login
  namespace: frozen
  uid: c78d0cc3-5f2c-4a29-9ec0-897ecd6d7f03
type: Opaque
---
apiVersion: v1
data:
  f03478258f3560e0: eyJhcGlWZXJzaW9uIjoidjEiLCJkYXRhIjp7ImtleSI6ImRIZHYifSwia2luZCI6IlNlY3JldCIsIm1ldGFkYXRhIjp7ImxhYmVscyI6eyJhcHAub2FtLmRldi9hcHAtcmV2aXNpb24taGFzaCI6IjNjYzQ1N2YxMDNlZWRmMzUiLCJhcHAub2FtLmRldi9hcHBSZXZpc2lvbiI6InNob3AtdjIiLCJhcHAub2FtLmRldi9jbHVzdGVyIjoiIiwiYXBwLm9hbS5kZXYvY29tcG9uZW50Ijoia2V5IiwiYXBwLm9hbS5kZXYvbmFtZSI6InNob3AiLCJhcHAub2FtLmRldi9uYW1lc3BhY2UiOiJmcm96ZW4iLCJhcHAub2FtLmRldi9yZXNvdXJjZVR5cGUiOiJXT1JLTE9BRCIsIm9hbS5kZXYvcmVuZGVyLWhhc2giOiIyZDI4YjFkZDFiOGY2YzA0Iiwid29ya2xvYWQub2FtLmRldi90eXBlIjoiazhzLW9iamVjdHMifSwibmFtZSI6ImtleSIsIm5hbWVzcGFjZSI6ImZyb3plbiJ9fQ==
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    app.oam.dev/name: shop
    app.oam.dev/namespace: frozen
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:f03478258f3560e0: {}
      f:metadata:
        f:labels:
          .: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"dbf4f098-4133-481f-a920-71716cbb0b20"}: {}
      f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:35Z"
  name: shop-tracked-d3c661597c16bbc8
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    name: shop
    uid: dbf4f098-4133-481f-a920-71716cbb0b20
  uid: 2afac4cf-7ea6-4d68-a2cc-090346c45a79
type: lateen.dev/tracked-secrets
---
apiVersion: v1
data:
  hhwqzgprbk.effect.c3f7bdf537c46724392c4428: eyJzdGF0ZSI6InNlbnQiLCJpZGVudGl0eSI6IjY5OGE2ZDQ4MjE4NmFjN2VkMTE0MTI1NiIsInNlcmlhbCI6MSwicmVwbHkiOnsic3RhdHVzQ29kZSI6MjAwLCJib2R5Ijoie1wiaWRcIjo3fSIsImhlYWRlciI6eyJDb250ZW50LUxlbmd0aCI6WyI4Il0sIkNvbnRlbnQtVHlwZSI6WyJ0ZXh0L3BsYWluOyBjaGFyc2V0PXV0Zi04Il0sIkRhdGUiOlsiTW9uLCAwNCBKYW4gMjAyNyAxNjo1MDozNiBHTVQiXX19fQ==
  plan: eyJzdGVwcyI6W3sibmFtZSI6InBvc3QiLCJ0eXBlIjoicmVxdWVzdCIsInByb3BlcnRpZXMiOnsibWV0aG9kIjoiUE9TVCIsInVybCI6Imh0dHA6Ly9sb2NhbGhvc3QvZW5kZWQifX1dLCJtb2RlcyI6e30sImRlZmluaXRpb25zIjp7InJlcXVlc3QiOnsia2luZCI6IldvcmtmbG93U3RlcERlZmluaXRpb24iLCJhcGlWZXJzaW9uIjoiY29yZS5vYW0uZGV2L3YxYmV0YTEiLCJtZXRhZGF0YSI6eyJuYW1lIjoicmVxdWVzdCIsIm5hbWVzcGFjZSI6InZlbGEtc3lzdGVtIiwibGFiZWxzIjp7ImFwcC5rdWJlcm5ldGVzLmlvL3BhcnQtb2YiOiJsYXRlZW4ifSwiYW5ub3RhdGlvbnMiOnsiY3VzdG9tLmRlZmluaXRpb24ub2FtLmRldi9jYXRlZ29yeSI6IkV4dGVybmFsIEludGVncmF0aW9uIiwiZGVmaW5pdGlvbi5vYW0uZGV2L2Rlc2NyaXB0aW9uIjoiU2VuZHMgYW4gSFRUUCByZXF1ZXN0LCBhbmQgcHV0cyB0aGUgcmVwbHkgaW4gYHJlc3BvbnNlYC4gSXQgZmFpbHMgb24gYSBzdGF0dXMgYWJvdmUgNDAwLiJ9fSwic3BlYyI6eyJzY2hlbWF0aWMiOnsiY3VlIjp7InRlbXBsYXRlIjoiaW1wb3J0IFwiZW5jb2RpbmcvanNvblwiXG5pbXBvcnQgXCJ2ZWxhL2J1aWx0aW5cIlxuaW1wb3J0IFwidmVsYS9odHRwXCJcbnBhcmFtZXRlcjoge1xuXHQvLyArdXNhZ2U9V2hlcmUgdG8gc2VuZCBpdFxuXHR1cmw6IHN0cmluZ1xuXHQvLyArdXNhZ2U9VGhlIHJlcXVlc3QncyBtZXRob2Rcblx0bWV0aG9kOiAqXCJHRVRcIiB8IFwiUE9TVFwiIHwgXCJQVVRcIiB8IFwiUEFUQ0hcIiB8IFwiREVMRVRFXCJcblx0Ly8gK3VzYWdlPVRoZSBib2R5LCB3aGljaCBpcyBzZW50IGFzIEpTT05cblx0Ym9keT86IHsuLi59XG5cdC8vICt1c2FnZT1IZWFkZXJzLCBieSBuYW1lXG5cdGhlYWRlcj86IFtzdHJpbmddOiBzdHJpbmdcblx0Ly8gK3VzYWdlPUhlYWRlcnMgd2hvc2UgdmFsdWVzIGFyZSBrZXB0IGluIFNlY3JldHMgb2YgdGhlIHdvcmtmbG93J3MgbmFtZXNwYWNlXG5cdGhlYWRlcnNGcm9tU2VjcmV0PzogWy4uLntcblx0XHQvLyArdXNhZ2U9VGhlIGhlYWRlcidzIG5hbWVcblx0XHRoZWFkZXI6IHN0cmluZ1xuXHRcdC8vICt1c2FnZT1UaGUgU2VjcmV0J3MgbmFtZVxuXHRcdHNlY3JldDogc3RyaW5nXG5cdFx0Ly8gK3VzYWdlPVRoZSBrZXkgdGhhdCBob2xkcyB0aGUgdmFsdWVcblx0XHRrZXk6IHN0cmluZ1xuXHR9XVxuXHQvLyArdXNhZ2U9SG93IGxvbmcgdG8gd2FpdCBmb3IgdGhlIHJlcGx5XG5cdHRpbWVvdXQ6ICpcIjNzXCIgfCBzdHJpbmdcbn1cblxucmVxOiBodHRwLiNIVFRQRG8gXHUwMDI2IHtcblx0JHBhcmFtczoge1xuXHRcdG1ldGhvZDogcGFyYW1ldGVyLm1ldGhvZFxuXHRcdHVybDogICAgcGFyYW1ldGVyLnVybFxuXHRcdHJlcXVlc3Q6IHtcblx0XHRcdHRpbWVvdXQ6IHBhcmFtZXRlci50aW1lb3V0XG5cdFx0XHRpZiBwYXJhbWV0ZXIuYm9keSAhPSBffF8ge1xuXHRcdFx0XHRib2R5OiBqc29uLk1hcnNoYWwocGFyYW1ldGVyLmJvZHkpXG5cdFx0XHR9XG5cdFx0XHRpZiBwYXJhbWV0ZXIuaGVhZGVyICE9IF98XyB7XG5cdFx0XHRcdGhlYWRlcjogcGFyYW1ldGVyLmhlYWRlclxuXHRcdFx0fVxuXHRcdFx0aWYgcGFyYW1ldGVyLmhlYWRlcnNGcm9tU2VjcmV0ICE9IF98XyB7XG5cdFx0XHRcdGhlYWRlcnNGcm9tU2VjcmV0OiBwYXJhbWV0ZXIuaGVhZGVyc0Zyb21TZWNyZXRcblx0XHRcdH1cblx0XHR9XG5cdH1cbn1cblxuZmFpbDoge1xuXHRpZiByZXEuJHJldHVybnMuc3RhdHVzQ29kZSBcdTAwM2UgNDAwIHtcblx0XHRzdGF0dXM6IGJ1aWx0aW4uI0ZhaWwgXHUwMDI2IHskcGFyYW1zOiBtZXNzYWdlOiBcIlRoZSByZXF1ZXN0IGZhaWxlZCB3aXRoIHN0YXR1cyBcXChyZXEuJHJldHVybnMuc3RhdHVzQ29kZSlcIn1cblx0fVxufVxuXG4vLyBBIGJvZHkgdGhhdCBpcyBub3QgSlNPTiBzdGF5cyB0ZXh0LlxucmVzcG9uc2U6IFtcblx0aWYganNvbi5WYWxpZChyZXEuJHJldHVybnMuYm9keSkge2pzb24uVW5tYXJzaGFsKHJlcS4kcmV0dXJucy5ib2R5KX0sXG5cdHJlcS4kcmV0dXJucy5ib2R5LFxuXVswXVxuIn19fX19fQ==
  vars: e30=
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:hhwqzgprbk.effect.c3f7bdf537c46724392c4428: {}
        f:plan: {}
        f:vars: {}
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"10cbd809-50d1-4d29-b78d-fbb92f4a7abb"}: {}
      f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: workflow-ended-context-a7abb
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: WorkflowRun
    name: ended
    uid: 10cbd809-50d1-4d29-b78d-fbb92f4a7abb
  uid: 20052a94-a749-4082-8ba0-ee81da7f27d3
type: Opaque
---
apiVersion: v1
data:
  2445zqzvlg.effect.2348f998744212575d859596: eyJzdGF0ZSI6InNlbnQiLCJpZGVudGl0eSI6ImYwNGU4MjI1MWRmMmY0ZTA0OTUxYmY4YiIsInNlcmlhbCI6MSwicmVwbHkiOnsic3RhdHVzQ29kZSI6MjAwLCJib2R5Ijoie1wiaWRcIjo3fSIsImhlYWRlciI6eyJDb250ZW50LUxlbmd0aCI6WyI4Il0sIkNvbnRlbnQtVHlwZSI6WyJ0ZXh0L3BsYWluOyBjaGFyc2V0PXV0Zi04Il0sIkRhdGUiOlsiTW9uLCAwNCBKYW4gMjAyNyAxNjo1MDozNiBHTVQiXX19fQ==
  vars: eyJwYXNzd29yZCI6IlkyOXljbVZqZEdodmNuTmwifQ==
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:2445zqzvlg.effect.2348f998744212575d859596: {}
        f:vars: {}
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"40c5b4b8-23ac-483b-aa88-5026aa539f3b"}: {}
      f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: workflow-gated-app-context-39f3b
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1beta1
    blockOwnerDeletion: true
    controller: true
    kind: Application
    name: gated-app
    uid: 40c5b4b8-23ac-483b-aa88-5026aa539f3b
  uid: 78d6a753-f4fd-40ee-8406-0e453f9f2084
type: Opaque
---
apiVersion: v1
data:
  hppkcd2s8r.effect.2348f998744212575d859596: eyJzdGF0ZSI6InNlbnQiLCJpZGVudGl0eSI6ImYwNGU4MjI1MWRmMmY0ZTA0OTUxYmY4YiIsInNlcmlhbCI6MSwicmVwbHkiOnsic3RhdHVzQ29kZSI6MjAwLCJib2R5Ijoie1wiaWRcIjo3fSIsImhlYWRlciI6eyJDb250ZW50LUxlbmd0aCI6WyI4Il0sIkNvbnRlbnQtVHlwZSI6WyJ0ZXh0L3BsYWluOyBjaGFyc2V0PXV0Zi04Il0sIkRhdGUiOlsiTW9uLCAwNCBKYW4gMjAyNyAxNjo1MDozNiBHTVQiXX19fQ==
  plan: eyJzdGVwcyI6W3sibmFtZSI6ImdyZWV0IiwidHlwZSI6InByaW50LW1lc3NhZ2UtaW4tc3RhdHVzIiwicHJvcGVydGllcyI6eyJtZXNzYWdlIjoiaGVsbG8ifSwib3V0cHV0cyI6W3sibmFtZSI6ImdyZWV0aW5nIiwidmFsdWVGcm9tIjoicGFyYW1ldGVyLm1lc3NhZ2UifV19LHsibmFtZSI6InJlYWQiLCJ0eXBlIjoicmVhZC1vYmplY3QiLCJwcm9wZXJ0aWVzIjp7ImFwaVZlcnNpb24iOiJ2MSIsImtpbmQiOiJTZWNyZXQiLCJuYW1lIjoibG9naW4iLCJuYW1lc3BhY2UiOiJmcm96ZW4ifSwib3V0cHV0cyI6W3sibmFtZSI6InBhc3N3b3JkIiwidmFsdWVGcm9tIjoib3V0cHV0LnZhbHVlLmRhdGEucGFzc3dvcmQifV19LHsibmFtZSI6InRpY2tldCIsInR5cGUiOiJ0aWNrZXQiLCJvdXRwdXRzIjpbeyJuYW1lIjoidGlja2V0IiwidmFsdWVGcm9tIjoiaWQifV19LHsibmFtZSI6ImtlZXAiLCJ0eXBlIjoiYXBwbHktb2JqZWN0IiwicHJvcGVydGllcyI6eyJ2YWx1ZSI6eyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiU2VjcmV0IiwibWV0YWRhdGEiOnsibmFtZXNwYWNlIjoiZnJvemVuIn19fSwiaW5wdXRzIjpbeyJmcm9tIjoiY29udGV4dC5uYW1lIiwicGFyYW1ldGVyS2V5IjoidmFsdWUubWV0YWRhdGEubmFtZSJ9LHsiZnJvbSI6ImdyZWV0aW5nIiwicGFyYW1ldGVyS2V5IjoidmFsdWUuc3RyaW5nRGF0YS5ncmVldGluZyJ9LHsiZnJvbSI6InRpY2tldCIsInBhcmFtZXRlcktleSI6InZhbHVlLnN0cmluZ0RhdGEudGlja2V0In0seyJmcm9tIjoicGFzc3dvcmQiLCJwYXJhbWV0ZXJLZXkiOiJ2YWx1ZS5kYXRhLnBhc3N3b3JkIn1dfV0sIm1vZGVzIjp7fSwiZGVmaW5pdGlvbnMiOnsiYXBwbHktb2JqZWN0Ijp7ImtpbmQiOiJXb3JrZmxvd1N0ZXBEZWZpbml0aW9uIiwiYXBpVmVyc2lvbiI6ImNvcmUub2FtLmRldi92MWJldGExIiwibWV0YWRhdGEiOnsibmFtZSI6ImFwcGx5LW9iamVjdCIsIm5hbWVzcGFjZSI6InZlbGEtc3lzdGVtIiwibGFiZWxzIjp7ImFwcC5rdWJlcm5ldGVzLmlvL3BhcnQtb2YiOiJsYXRlZW4ifSwiYW5ub3RhdGlvbnMiOnsiY3VzdG9tLmRlZmluaXRpb24ub2FtLmRldi9jYXRlZ29yeSI6IlJlc291cmNlIE1hbmFnZW1lbnQiLCJkZWZpbml0aW9uLm9hbS5kZXYvZGVzY3JpcHRpb24iOiJBcHBsaWVzIGEgS3ViZXJuZXRlcyBvYmplY3QsIGFuZCBkb2VzIG5vdCB3YWl0IGZvciBpdC4ifX0sInNwZWMiOnsic2NoZW1hdGljIjp7ImN1ZSI6eyJ0ZW1wbGF0ZSI6ImltcG9ydCBcInZlbGEva3ViZVwiXG5wYXJhbWV0ZXI6IHtcblx0Ly8gK3VzYWdlPVRoZSBvYmplY3Rcblx0dmFsdWU6IHtcblx0XHRhcGlWZXJzaW9uOiBzdHJpbmdcblx0XHRraW5kOiAgICAgICBzdHJpbmdcblx0XHQuLi5cblx0fVxuXHQvLyArdXNhZ2U9VGhlIGNsdXN0ZXIgdG8gYXBwbHkgaXQgdG87IGJ5IGRlZmF1bHQgdGhlIGxvY2FsIG9uZVxuXHRjbHVzdGVyOiAqXCJcIiB8IHN0cmluZ1xufVxuXG5hcHBseToga3ViZS4jQXBwbHkgXHUwMDI2IHtcblx0JHBhcmFtczoge1xuXHRcdHZhbHVlOiAgIHBhcmFtZXRlci52YWx1ZVxuXHRcdGNsdXN0ZXI6IHBhcmFtZXRlci5jbHVzdGVyXG5cdH1cbn1cbiJ9fX19LCJwcmludC1tZXNzYWdlLWluLXN0YXR1cyI6eyJraW5kIjoiV29ya2Zsb3dTdGVwRGVmaW5pdGlvbiIsImFwaVZlcnNpb24iOiJjb3JlLm9hbS5kZXYvdjFiZXRhMSIsIm1ldGFkYXRhIjp7Im5hbWUiOiJwcmludC1tZXNzYWdlLWluLXN0YXR1cyIsIm5hbWVzcGFjZSI6InZlbGEtc3lzdGVtIiwibGFiZWxzIjp7ImFwcC5rdWJlcm5ldGVzLmlvL3BhcnQtb2YiOiJsYXRlZW4ifSwiYW5ub3RhdGlvbnMiOnsiY3VzdG9tLmRlZmluaXRpb24ub2FtLmRldi9jYXRlZ29yeSI6IlByb2Nlc3MgQ29udHJvbCIsImRlZmluaXRpb24ub2FtLmRldi9kZXNjcmlwdGlvbiI6IlNob3dzIGEgbWVzc2FnZSBpbiB0aGUgc3RlcCdzIHN0YXR1cy4ifX0sInNwZWMiOnsic2NoZW1hdGljIjp7ImN1ZSI6eyJ0ZW1wbGF0ZSI6ImltcG9ydCBcInZlbGEvYnVpbHRpblwiXG5wYXJhbWV0ZXI6IHtcblx0Ly8gK3VzYWdlPVRoZSBtZXNzYWdlXG5cdG1lc3NhZ2U6IHN0cmluZ1xufVxuXG5tc2c6IGJ1aWx0aW4uI01lc3NhZ2UgXHUwMDI2IHskcGFyYW1zOiBtZXNzYWdlOiBwYXJhbWV0ZXIubWVzc2FnZX1cbiJ9fX19LCJyZWFkLW9iamVjdCI6eyJraW5kIjoiV29ya2Zsb3dTdGVwRGVmaW5pdGlvbiIsImFwaVZlcnNpb24iOiJjb3JlLm9hbS5kZXYvdjFiZXRhMSIsIm1ldGFkYXRhIjp7Im5hbWUiOiJyZWFkLW9iamVjdCIsIm5hbWVzcGFjZSI6InZlbGEtc3lzdGVtIiwibGFiZWxzIjp7ImFwcC5rdWJlcm5ldGVzLmlvL3BhcnQtb2YiOiJsYXRlZW4ifSwiYW5ub3RhdGlvbnMiOnsiY3VzdG9tLmRlZmluaXRpb24ub2FtLmRldi9jYXRlZ29yeSI6IlJlc291cmNlIE1hbmFnZW1lbnQiLCJkZWZpbml0aW9uLm9hbS5kZXYvZGVzY3JpcHRpb24iOiJSZWFkcyBhIEt1YmVybmV0ZXMgb2JqZWN0IGludG8gYG91dHB1dGAuIEl0IHN1Y2NlZWRzIGV2ZW4gaWYgdGhlcmUgaXMgbm9uZS4ifX0sInNwZWMiOnsic2NoZW1hdGljIjp7ImN1ZSI6eyJ0ZW1wbGF0ZSI6ImltcG9ydCBcInZlbGEva3ViZVwiXG5wYXJhbWV0ZXI6IHtcblx0Ly8gK3VzYWdlPVRoZSBvYmplY3QncyBBUEkgdmVyc2lvblxuXHRhcGlWZXJzaW9uOiAqXCJjb3JlLm9hbS5kZXYvdjFiZXRhMVwiIHwgc3RyaW5nXG5cdC8vICt1c2FnZT1UaGUgb2JqZWN0J3Mga2luZFxuXHRraW5kOiAqXCJBcHBsaWNhdGlvblwiIHwgc3RyaW5nXG5cdC8vICt1c2FnZT1UaGUgb2JqZWN0J3MgbmFtZVxuXHRuYW1lOiBzdHJpbmdcblx0Ly8gK3VzYWdlPVRoZSBvYmplY3QncyBuYW1lc3BhY2Vcblx0bmFtZXNwYWNlOiAqXCJkZWZhdWx0XCIgfCBzdHJpbmdcblx0Ly8gK3VzYWdlPVRoZSBjbHVzdGVyIHRvIHJlYWQgZnJvbTsgYnkgZGVmYXVsdCB0aGUgbG9jYWwgb25lXG5cdGNsdXN0ZXI6ICpcIlwiIHwgc3RyaW5nXG59XG5cbm91dHB1dDoga3ViZS4jUmVhZCBcdTAwMjYge1xuXHQkcGFyYW1zOiB7XG5cdFx0Y2x1c3RlcjogcGFyYW1ldGVyLmNsdXN0ZXJcblx0XHR2YWx1ZToge1xuXHRcdFx0YXBpVmVyc2lvbjogcGFyYW1ldGVyLmFwaVZlcnNpb25cblx0XHRcdGtpbmQ6ICAgICAgIHBhcmFtZXRlci5raW5kXG5cdFx0XHRtZXRhZGF0YToge25hbWU6IHBhcmFtZXRlci5uYW1lLCBuYW1lc3BhY2U6IHBhcmFtZXRlci5uYW1lc3BhY2V9XG5cdFx0fVxuXHR9XG59XG4ifX19fSwidGlja2V0Ijp7ImtpbmQiOiJXb3JrZmxvd1N0ZXBEZWZpbml0aW9uIiwiYXBpVmVyc2lvbiI6ImNvcmUub2FtLmRldi92MWJldGExIiwibWV0YWRhdGEiOnsibmFtZSI6InRpY2tldCIsIm5hbWVzcGFjZSI6ImZyb3plbiJ9LCJzcGVjIjp7InNjaGVtYXRpYyI6eyJjdWUiOnsidGVtcGxhdGUiOiJpbXBvcnQgKFxuXHRcInZlbGEvYnVpbHRpblwiXG5cdFwidmVsYS9odHRwXCJcbilcbm9wZW46IGh0dHAuI0RvIFx1MDAyNiB7JHBhcmFtczoge21ldGhvZDogXCJQT1NUXCIsIHVybDogXCJodHRwOi8vbG9jYWxob3N0L3RpY2tldHNcIn19XG5hcHByb3ZhbDogYnVpbHRpbi4jU3VzcGVuZCBcdTAwMjYgeyRwYXJhbXM6IHt9fVxuaWQ6IG9wZW4uJHJldHVybnMuYm9keVxuIn19fX19fQ==
  vars: eyJwYXNzd29yZCI6IlkyOXljbVZqZEdodmNuTmwifQ==
kind: Secret
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:hppkcd2s8r.effect.2348f998744212575d859596: {}
        f:plan: {}
        f:vars: {}
      f:metadata:
        f:ownerReferences:
          .: {}
          k:{"uid":"7746aeef-237e-45e6-b8aa-8fecc35ae3e5"}: {}
      f:type: {}
    manager: lateen
    operation: Update
    time: "2027-01-04T16:50:36Z"
  name: workflow-gated-run-context-ae3e5
  namespace: frozen
  ownerReferences:
  - apiVersion: core.oam.dev/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: WorkflowRun
    name: gated-run
    uid: 7746aeef-237e-45e6-b8aa-8fecc35ae3e5
  uid: c9db8b04-9d85-4c7c-af1f-2bf19b84f581
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  labels:
    app.oam.dev/app-revision-hash: 31eca8480ba83bbb
    app.oam.dev/appRevision: canary-v1
    app.oam.dev/cluster: local
    app.oam.dev/component: front
    app.oam.dev/name: canary
    app.oam.dev/namespace: frozen
    app.oam.dev/resourceType: TRAIT
    oam.dev/render-hash: 0cc4537b1844b82d
    trait.oam.dev/resource: webserviceExpose
    trait.oam.dev/type: AuxiliaryWorkload
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/resourceType: {}
          f:oam.dev/render-hash: {}
          f:trait.oam.dev/resource: {}
          f:trait.oam.dev/type: {}
      f:spec:
        f:ports:
          k:{"port":8080,"protocol":"TCP"}:
            .: {}
            f:name: {}
            f:port: {}
            f:protocol: {}
            f:targetPort: {}
        f:selector: {}
        f:type: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  name: front
  namespace: frozen
  uid: 3479491d-febe-4d81-9bb9-33d1bb29603e
spec:
  clusterIP: 10.96.148.249
  clusterIPs:
  - 10.96.148.249
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: port-8080
    port: 8080
    protocol: TCP
    targetPort: 8080
  selector:
    app.oam.dev/component: front
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  labels:
    app.oam.dev/app-revision-hash: 31eca8480ba83bbb
    app.oam.dev/appRevision: canary-v1
    app.oam.dev/cluster: local
    app.oam.dev/component: front
    app.oam.dev/name: canary
    app.oam.dev/namespace: frozen
    app.oam.dev/resourceType: TRAIT
    oam.dev/render-hash: 8c6ec0752fbd72a6
    trait.oam.dev/resource: webserviceExpose
    trait.oam.dev/type: AuxiliaryWorkload
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.oam.dev/app-revision-hash: {}
          f:app.oam.dev/appRevision: {}
          f:app.oam.dev/cluster: {}
          f:app.oam.dev/component: {}
          f:app.oam.dev/name: {}
          f:app.oam.dev/namespace: {}
          f:app.oam.dev/resourceType: {}
          f:oam.dev/render-hash: {}
          f:trait.oam.dev/resource: {}
          f:trait.oam.dev/type: {}
      f:spec:
        f:ports:
          k:{"port":8080,"protocol":"TCP"}:
            .: {}
            f:name: {}
            f:port: {}
            f:protocol: {}
            f:targetPort: {}
        f:selector: {}
    manager: lateen
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  name: front-canary
  namespace: frozen
  uid: 61821c70-819f-44ac-bd75-8745cedee8f2
spec:
  clusterIP: 10.96.65.231
  clusterIPs:
  - 10.96.65.231
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: port-8080
    port: 8080
    protocol: TCP
    targetPort: 8080
  selector:
    app.oam.dev/component: front
    lateen.dev/canary: be72b16f
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: core.oam.dev/v1alpha1
kind: Workflow
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  managedFields:
  - apiVersion: core.oam.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:steps: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  name: gated
  namespace: frozen
  uid: be5940b6-c63a-44fe-8781-4c9571b8aea3
steps:
- name: greet
  outputs:
  - name: greeting
    valueFrom: parameter.message
  properties:
    message: hello
  type: print-message-in-status
- name: read
  outputs:
  - name: password
    valueFrom: output.value.data.password
  properties:
    apiVersion: v1
    kind: Secret
    name: login
    namespace: frozen
  type: read-object
- name: ticket
  outputs:
  - name: ticket
    valueFrom: id
  type: ticket
- inputs:
  - from: context.name
    parameterKey: value.metadata.name
  - from: greeting
    parameterKey: value.stringData.greeting
  - from: ticket
    parameterKey: value.stringData.ticket
  - from: password
    parameterKey: value.data.password
  name: keep
  properties:
    value:
      apiVersion: v1
      kind: Secret
      metadata:
        namespace: frozen
  type: apply-object
---
apiVersion: core.oam.dev/v1alpha1
kind: WorkflowRun
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  generation: 1
  managedFields:
  - apiVersion: core.oam.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:workflowSpec:
          f:steps: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  - apiVersion: core.oam.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:contextBackend: {}
        f:endTime: {}
        f:finished: {}
        f:mode:
          .: {}
          f:steps: {}
          f:subSteps: {}
        f:startTime: {}
        f:status: {}
        f:steps: {}
        f:suspend: {}
        f:terminated: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: ended
  namespace: frozen
  uid: 10cbd809-50d1-4d29-b78d-fbb92f4a7abb
spec:
  workflowSpec:
    steps:
    - name: post
      properties:
        method: POST
        url: http://localhost/ended
      type: request
status:
  conditions:
  - lastTransitionTime: "2027-01-04T16:50:36Z"
    reason: Available
    status: "True"
    type: WorkflowRun
  contextBackend:
    apiVersion: v1
    kind: ConfigMap
    name: workflow-ended-context
    namespace: frozen
  endTime: "2027-01-04T16:50:36Z"
  finished: true
  mode:
    steps: StepByStep
    subSteps: DAG
  startTime: "2027-01-04T16:50:36Z"
  status: succeeded
  steps:
  - firstExecuteTime: "2027-01-04T16:50:36Z"
    id: hhwqzgprbk
    lastExecuteTime: "2027-01-04T16:50:36Z"
    name: post
    phase: succeeded
    type: request
  suspend: false
  terminated: false
---
apiVersion: core.oam.dev/v1alpha1
kind: WorkflowRun
metadata:
  creationTimestamp: "2027-01-04T16:50:36Z"
  generation: 1
  managedFields:
  - apiVersion: core.oam.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:workflowRef: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:36Z"
  - apiVersion: core.oam.dev/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:contextBackend: {}
        f:finished: {}
        f:mode:
          .: {}
          f:steps: {}
          f:subSteps: {}
        f:startTime: {}
        f:status: {}
        f:steps: {}
        f:suspend: {}
        f:terminated: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:36Z"
  name: gated-run
  namespace: frozen
  uid: 7746aeef-237e-45e6-b8aa-8fecc35ae3e5
spec:
  workflowRef: gated
status:
  contextBackend:
    apiVersion: v1
    kind: ConfigMap
    name: workflow-gated-run-context
    namespace: frozen
  finished: false
  mode:
    steps: StepByStep
    subSteps: DAG
  startTime: "2027-01-04T16:50:36Z"
  status: suspending
  steps:
  - firstExecuteTime: "2027-01-04T16:50:36Z"
    id: jsv2cwg8wb
    lastExecuteTime: "2027-01-04T16:50:36Z"
    message: hello
    name: greet
    phase: succeeded
    type: print-message-in-status
  - firstExecuteTime: "2027-01-04T16:50:36Z"
    id: blcjklrgwj
    lastExecuteTime: "2027-01-04T16:50:36Z"
    name: read
    phase: succeeded
    type: read-object
  - firstExecuteTime: "2027-01-04T16:50:36Z"
    id: hppkcd2s8r
    lastExecuteTime: "2027-01-04T16:50:36Z"
    message: Suspended by field approval
    name: ticket
    phase: suspending
    reason: Suspend
    type: ticket
  suspend: true
  terminated: false
---
apiVersion: core.oam.dev/v1beta1
kind: WorkflowStepDefinition
metadata:
  creationTimestamp: "2027-01-04T16:50:35Z"
  generation: 1
  managedFields:
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:schematic:
          f:cue:
            f:template: {}
    manager: user
    operation: Apply
    time: "2027-01-04T16:50:35Z"
  - apiVersion: core.oam.dev/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:configMapRef: {}
        f:latestRevision:
          .: {}
          f:name: {}
          f:revision: {}
          f:revisionHash: {}
    manager: lateen
    operation: Update
    subresource: status
    time: "2027-01-04T16:50:48Z"
  name: ticket
  namespace: frozen
  uid: 6071445b-beb3-4e31-8d40-ce8eba5066d7
spec:
  schematic:
    cue:
      template: "import (\n\t\"vela/builtin\"\n\t\"vela/http\"\n)\nopen: http.#Do
        & {$params: {method: \"POST\", url: \"http://localhost/tickets\"}}\napproval:
        builtin.#Suspend & {$params: {}}\nid: open.$returns.body\n"
status:
  conditions:
  - lastTransitionTime: "2027-01-04T16:50:48Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  configMapRef: workflowstep-schema-ticket
  latestRevision:
    name: ticket-v1
    revision: 1
    revisionHash: 6f944b85800739e8
