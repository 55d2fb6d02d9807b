- name: expose
  properties: {type: NodePort, annotations: {a: b}, ports: [{port: 80, nodePort: 30081}, {port: 53, protocol: UDP}]}
  want:
    objects:
      Service/api:
        metadata.annotations: {a: b}
        spec:
          type: NodePort
          selector: {app.oam.dev/component: api}
          ports:
          - {name: port-80, port: 80, targetPort: 80, protocol: TCP, nodePort: 30081}
          - {name: port-53-udp, port: 53, targetPort: 53, protocol: UDP}

- name: expose as an alias
  properties: {type: ExternalName, externalName: db.example}
  want:
    objects: {Service/api: {spec: {type: ExternalName, externalName: db.example}}}

- name: an alias for nothing
  properties: {type: ExternalName}
  want: {error: 'component "api": trait "expose": parameter externalName: a value is required (string)'}

- name: a load balancer without an address
  component: {type: cron-task, properties: {image: nginx, schedule: '@daily'}}
  properties: {type: LoadBalancer, port: [80]}
  want: {healthy: false, message: 'ExternalIP: Pending'}

- name: a load balancer with a host name
  component: {type: cron-task, properties: {image: nginx, schedule: '@daily'}}
  properties: {type: LoadBalancer, port: [80]}
  live: {Service/api: {status: {loadBalancer: {ingress: [{hostname: lb.example}]}}}}
  want: {healthy: true, message: 'ExternalIP: lb.example'}

- name: a Service inside the cluster
  component: {type: cron-task, properties: {image: nginx, schedule: '@daily'}}
  properties: {port: [80]}
  live: {Service/api: {spec: {clusterIP: 10.0.0.7}}}
  want: {healthy: true, message: 'ClusterIP: 10.0.0.7'}
