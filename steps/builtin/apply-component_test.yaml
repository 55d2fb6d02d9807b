- name: waits for health, and gives the live objects
  properties: {cluster: east, component: web, value: {name: web, properties: {image: new, port: 80}, type: webservice}}
  outputs: {workload: output.kind, service: outputs.service.kind, call: apply.$returns.output.kind}
  replies: {apply: {wait: web cannot pull its image}}
  attempts:
  - want: {phase: running, message: web cannot pull its image}
  - replies:
      apply:
        returns:
          output: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: prod}}
          outputs: {service: {apiVersion: v1, kind: Service, metadata: {name: web, namespace: prod}}}
  want:
    phase: succeeded
    outputs: {call: Deployment, service: Service, workload: Deployment}
    calls:
    - {apply: {cluster: east, value.name: web, value.properties: {image: new, port: 80}, value.type: webservice, waitHealthy: true}}
    - apply
