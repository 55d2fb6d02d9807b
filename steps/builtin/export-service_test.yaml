- name: writes a Service and its Endpoints
  context: {namespace: prod}
  properties: {ip: 192.0.2.7, port: 80, targetPort: 8080}
  want:
    phase: succeeded
    calls: [where, apply."local-Service", apply."local-Endpoints"]
    objects: {Endpoints/shop: {}, Service/shop: {spec.ports: [{port: 80, protocol: TCP, targetPort: 8080}]}}

- name: writes them in each cluster of a topology
  context: {namespace: prod}
  properties: {ip: 192.0.2.7, port: 80, targetPort: 8080, topology: far}
  replies: {where: {returns: {placements: [{cluster: east, namespace: ''}, {cluster: west, namespace: ''}]}}}
  want:
    phase: succeeded
    calls: [where, apply."east-Service", apply."east-Endpoints", apply."west-Service", apply."west-Endpoints"]
    objects:
      east:Endpoints/shop: {subsets: [{addresses: [{ip: 192.0.2.7}], ports: [{port: 8080}]}]}
      east:Service/shop: {}
      west:Endpoints/shop: {}
      west:Service/shop: {}

- name: succeeds in a real cluster
  sandbox: true
  properties: {ip: 192.0.2.7, port: 80, targetPort: 8080}
  want: {phase: succeeded}
