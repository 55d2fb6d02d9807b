- name: startup-probe takes a TCP port
  properties: {tcpSocket: {port: 5432}, failureThreshold: 30}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.startupProbe:
          tcpSocket: {port: 5432}
          failureThreshold: 30
          initialDelaySeconds: 0
          periodSeconds: 10
          timeoutSeconds: 1
          successThreshold: 1

- name: startup-probe with probes
  component: {traits: [{type: sidecar, properties: {name: side, image: s}}]}
  properties: {probes: [{containerName: side, grpc: {port: 9000}}, {httpGet: {path: /up, port: http}}]}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.startupProbe.httpGet: {path: /up, port: http}
        spec.template.spec.containers.1.startupProbe.grpc: {port: 9000}

- name: startup-probe that probes nothing
  properties: {periodSeconds: 1}
  want:
    error: 'component "api": trait "startup-probe": the probe of container api needs one of exec, httpGet, tcpSocket and grpc'
