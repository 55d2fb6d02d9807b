- name: waits for its replicas
  context: {namespace: prod}
  properties: {cmd: [serve], image: nginx, replicas: 2}
  outputs: {ready: output.value.status.readyReplicas}
  attempts:
  - want: {phase: running, message: Deployment step has 0 of 2 replicas ready}
  - {live: {Deployment/step: {status: {readyReplicas: 2}}}}
  want:
    phase: succeeded
    outputs: {ready: 2}
    calls: [output, output]
    objects:
      Deployment/step:
        spec:
          replicas: 2
          selector: {matchLabels: {workflow.oam.dev/step-name: shop-step}}
          template:
            metadata: {labels: {workflow.oam.dev/step-name: shop-step}}
            spec: {containers: [{command: [serve], image: nginx, name: step}]}

- name: is done at once with no replicas
  context: {namespace: prod}
  properties: {image: nginx, replicas: 0}
  want:
    phase: succeeded
    calls: [output]
    objects: {Deployment/step: {}}

- name: succeeds in a real cluster
  sandbox: true
  properties: {image: nginx, replicas: 2, cmd: [serve]}
  want: {phase: succeeded}
