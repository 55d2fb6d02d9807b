- about: a Deployment without a status
  live: {Deployment: {spec: {replicas: 2}}}
  message: Ready:0/2
- about: a Deployment that has rolled out
  type: webservice
  properties: {image: a}
  live: {Deployment: {spec: {replicas: 2}, status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2}}}
  healthy: true
  message: Ready:2/2
- about: a Deployment whose status is about its last spec
  live: {Deployment: {spec: {replicas: 2}, status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}}}
  message: Ready:2/2
- about: a Deployment with an old pod left
  live: {Deployment: {spec: {replicas: 2}, status: {observedGeneration: 2, replicas: 3, updatedReplicas: 2, readyReplicas: 2}}}
  message: Ready:2/2
- about: a Deployment scaled to zero
  live: {Deployment: {spec: {replicas: 0}, status: {observedGeneration: 2}}}
  healthy: true
  message: Ready:0/0
- about: a Deployment that opts out
  live: {Deployment: {metadata: {annotations: {app.oam.dev/disable-health-check: "true"}}, spec: {replicas: 1}}}
  healthy: true
  message: Ready:0/1
- about: a StatefulSet in the middle of an update
  type: statefulset
  properties: {image: a}
  live: {StatefulSet: {spec: {replicas: 2}, status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 2}}}
  message: Ready:2/2
- about: a DaemonSet that nobody has looked at
  type: daemon
  properties: {image: a}
  message: Ready:0/0
- about: a DaemonSet on all its nodes
  type: daemon
  properties: {image: a}
  live: {DaemonSet: {status: {observedGeneration: 2, desiredNumberScheduled: 3, currentNumberScheduled: 3, updatedNumberScheduled: 3, numberReady: 3}}}
  healthy: true
  message: Ready:3/3
- about: a Job that is half done
  type: task
  properties: {image: a, count: 2}
  live: {Job: {status: {active: 1, failed: 3, succeeded: 1}}}
  message: Active/Failed/Succeeded:1/3/1
- about: a Job that is done
  type: task
  properties: {image: a, count: 2}
  live: {Job: {status: {succeeded: 2}}}
  healthy: true
  message: Active/Failed/Succeeded:0/0/2
- about: a copied Deployment is judged
  type: ref-objects
  properties: {objects: [{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}}]}
  message: Ready:0/1
- about: any other copy is healthy
  type: ref-objects
  properties: {objects: [{apiVersion: v1, kind: Secret}]}
  healthy: true
- about: a load balancer without an address
  type: cron-task
  properties: &idle {image: a, schedule: "@daily"}
  traits: [{type: expose, properties: {type: LoadBalancer, port: [80]}}]
  message: "ExternalIP: Pending"
- about: a load balancer with a host name
  type: cron-task
  properties: *idle
  traits: [{type: expose, properties: {type: LoadBalancer, port: [80]}}]
  live: {Service: {status: {loadBalancer: {ingress: [{hostname: lb.example}]}}}}
  healthy: true
  message: "ExternalIP: lb.example"
- about: a Service inside the cluster
  type: cron-task
  properties: *idle
  traits: [{type: expose, properties: {port: [80]}}]
  live: {Service: {spec: {clusterIP: 10.0.0.7}}}
  healthy: true
  message: "ClusterIP: 10.0.0.7"
- about: a gateway with an address
  type: cron-task
  properties: *idle
  traits: [{type: gateway, properties: {domain: shop.example, http: {/: 80}}}]
  live: {Ingress: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}}
  healthy: true
  message: "Visiting URL: shop.example, IP: 192.0.2.1"
