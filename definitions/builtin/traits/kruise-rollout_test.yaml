- name: a duration is a pause, and its absence an approval
  properties: {canary: {steps: [{weight: 20, duration: 60}, {replicas: 3}]}}
  want:
    objects:
      Deployment/api:
        metadata.annotations:
          lateen.dev/release-strategy: '{"keepStable":true,"stages":[{"weight":20,"pause":"60s"},{"weight":20,"replicas":3,"approval":true}],"traffic":{"replicas":{}}}'

- name: a partition drops the first waits, and headers come in either case
  properties:
    releaseMode: batch
    stepPartition: 1
    canary:
      steps: [{matches: [{headers: [{Name: x-tester, Value: "yes"}]}]}, {weight: 50, duration: 5}]
      trafficRoutings: [{type: gateway}]
  want:
    objects:
      Deployment/api:
        metadata.annotations:
          lateen.dev/release-strategy: '{"keepStable":false,"stages":[{"weight":0,"headers":{"x-tester":"yes"}},{"weight":50,"approval":true}],"settle":"5s","traffic":{"httpRoute":"api"}}'

- name: a router that is not supported
  properties: {canary: {steps: [{weight: 20}], trafficRoutings: [{type: aliyun-alb}]}}
  want: {error: 'component "api": trait "kruise-rollout": canary.trafficRoutings: aliyun-alb is not supported; use ingress or gateway'}

- name: a header that is matched by a pattern
  properties: {canary: {steps: [{matches: [{headers: [{name: a, value: b.*, type: RegularExpression}]}]}], trafficRoutings: [{}]}}
  want: {error: 'component "api": trait "kruise-rollout": canary.steps: headers match only exactly, and not by RegularExpression'}
