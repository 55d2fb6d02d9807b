apiVersion: core.oam.dev/v1beta1
kind: ApplicationRevision
metadata: {name: shop-v3, namespace: prod, labels: {app.oam.dev/name: shop}}
spec:
  application:
    metadata: {name: shop}
    spec: {components: [{name: web, type: web, properties: {id: 9007199254740993}}]}
  componentDefinitions:
    web:
      metadata: {name: web}
      spec:
        version: 1.2.0
        workload: {type: deployments.apps, definition: {apiVersion: apps/v1, kind: Deployment}}
        schematic: {cue: {template: "output: {}\n"}}
        status: {healthPolicy: "isHealth: true", customStatus: 'message: "up"', details: "ready: 1"}
        childResourceKinds: [{apiVersion: v1, kind: Pod, selector: {a: b}}]
        revisionLabel: revision
        podSpecPath: spec.template.spec
        extension: {alias: site}
      status: {configMapRef: component-schema-web, latestRevision: {name: web-v2, revision: 2, revisionHash: ab}}
    bucket:
      metadata: {name: bucket}
      spec:
        workload: {type: autodetects.core.oam.dev}
        schematic:
          terraform:
            configuration: https://example.test/modules.git
            type: remote
            path: bucket
            deleteResource: true
            customRegion: north
            providerRef: {name: cloud, namespace: default}
            writeConnectionSecretToRef: {name: bucket, namespace: prod}
            gitCredentialsSecretReference: {name: git, namespace: prod}
  workloadDefinitions:
    old: {metadata: {name: old}, spec: {definitionRef: {name: deployments.apps, version: v1}}}
  traitDefinitions:
    scaler:
      metadata: {name: scaler}
      spec:
        definitionRef: {name: scalers.example.test}
        schematic: {cue: {template: "patch: {}\n"}}
        stage: PostDispatch
        manageWorkload: true
        controlPlaneOnly: true
        workloadRefPath: spec.target
        skipRevisionAffect: true
        appliesToWorkloads: ["*"]
        conflictsWith: [hpa]
        podDisruptive: true
        revisionEnabled: true
  policyDefinitions:
    labels: {metadata: {name: labels}, spec: {manageHealthCheck: true, scope: Application, global: true, priority: 5}}
  policyVersions:
    labels: {definitionRevisionName: labels-v1, revision: 1, revisionHash: cd}
  workflowStepDefinitions:
    check: {metadata: {name: check}, spec: {schematic: {cue: {template: "parameter: {}\n"}}}}
  policies:
    prod/east: {metadata: {name: east}, type: topology, properties: {clusters: [east]}}
  workflow: {metadata: {name: shared}, mode: {steps: DAG}, steps: [{name: check, type: check}]}
  referredObjects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}]
status:
  succeeded: true
  workflow: {appRevision: shop-v3, mode: DAG-DAG, suspend: false, terminated: false, finished: true}
  workflowContext: {vars: "port: 80\n"}
