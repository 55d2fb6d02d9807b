- name: chooses by the port's name
  context: {namespace: prod}
  properties: {portName: metrics}
  outputs: {url: value.url, count: len(outputs.endpoints)}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {name: shop, namespace: prod}
    status:
      appliedResources:
      - {apiVersion: v1, kind: Service, name: web, namespace: prod}
      - {apiVersion: v1, kind: Service, name: edge, namespace: prod}
  - apiVersion: v1
    kind: Service
    metadata: {labels: {app.oam.dev/component: edge}, name: edge, namespace: prod}
    spec: {ports: [{name: tls, port: 443}], type: LoadBalancer}
    status: {loadBalancer: {ingress: [{hostname: lb.example.test}]}}
  - apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: prod}
    spec: {ports: [{port: 80}, {name: metrics, port: 9090}]}
  want: {phase: succeeded, outputs: {count: 1, url: 'http://web.prod:9090'}, calls: [collect]}

- name: chooses an outer endpoint
  context: {namespace: prod}
  properties: {outer: true, protocal: https}
  outputs: {url: value.url, count: len(outputs.endpoints)}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {name: shop, namespace: prod}
    status:
      appliedResources:
      - {apiVersion: v1, kind: Service, name: web, namespace: prod}
      - {apiVersion: v1, kind: Service, name: edge, namespace: prod}
  - apiVersion: v1
    kind: Service
    metadata: {labels: {app.oam.dev/component: edge}, name: edge, namespace: prod}
    spec: {ports: [{name: tls, port: 443}], type: LoadBalancer}
    status: {loadBalancer: {ingress: [{hostname: lb.example.test}]}}
  - apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: prod}
    spec: {ports: [{port: 80}, {name: metrics, port: 9090}]}
  want: {phase: succeeded, outputs: {count: 1, url: 'https://lb.example.test:443'}, calls: [collect]}

- name: chooses by component
  context: {namespace: prod}
  properties: {components: [edge], outer: false}
  outputs: {url: value.url, count: len(outputs.endpoints)}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {name: shop, namespace: prod}
    status:
      appliedResources:
      - {apiVersion: v1, kind: Service, name: web, namespace: prod}
      - {apiVersion: v1, kind: Service, name: edge, namespace: prod}
  - apiVersion: v1
    kind: Service
    metadata: {labels: {app.oam.dev/component: edge}, name: edge, namespace: prod}
    spec: {ports: [{name: tls, port: 443}], type: LoadBalancer}
    status: {loadBalancer: {ingress: [{hostname: lb.example.test}]}}
  - apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: prod}
    spec: {ports: [{port: 80}, {name: metrics, port: 9090}]}
  want: {phase: succeeded, outputs: {count: 1, url: 'http://lb.example.test:443'}, calls: [collect]}

- name: waits while nothing matches
  context: {namespace: prod}
  properties: {portName: other}
  outputs: {url: value.url, count: len(outputs.endpoints)}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {name: shop, namespace: prod}
    status:
      appliedResources:
      - {apiVersion: v1, kind: Service, name: web, namespace: prod}
      - {apiVersion: v1, kind: Service, name: edge, namespace: prod}
  - apiVersion: v1
    kind: Service
    metadata: {labels: {app.oam.dev/component: edge}, name: edge, namespace: prod}
    spec: {ports: [{name: tls, port: 443}], type: LoadBalancer}
    status: {loadBalancer: {ingress: [{hostname: lb.example.test}]}}
  - apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: prod}
    spec: {ports: [{port: 80}, {name: metrics, port: 9090}]}
  want: {phase: running, message: Application prod/shop has no matching endpoint, outputs: {count: 0}}

- name: gives all endpoints
  context: {namespace: prod}
  outputs: {url: value.url, count: len(outputs.endpoints)}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {name: shop, namespace: prod}
    status:
      appliedResources:
      - {apiVersion: v1, kind: Service, name: web, namespace: prod}
      - {apiVersion: v1, kind: Service, name: edge, namespace: prod}
  - apiVersion: v1
    kind: Service
    metadata: {labels: {app.oam.dev/component: edge}, name: edge, namespace: prod}
    spec: {ports: [{name: tls, port: 443}], type: LoadBalancer}
    status: {loadBalancer: {ingress: [{hostname: lb.example.test}]}}
  - apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: prod}
    spec: {ports: [{port: 80}, {name: metrics, port: 9090}]}
  want: {phase: succeeded, outputs: {count: 3, url: 'http://web.prod:80'}, calls: [collect]}

- name: chooses by port
  context: {namespace: prod}
  properties: {port: 9090}
  outputs: {url: value.url, count: len(outputs.endpoints)}
  objects:
  - apiVersion: core.oam.dev/v1beta1
    kind: Application
    metadata: {name: shop, namespace: prod}
    status:
      appliedResources:
      - {apiVersion: v1, kind: Service, name: web, namespace: prod}
      - {apiVersion: v1, kind: Service, name: edge, namespace: prod}
  - apiVersion: v1
    kind: Service
    metadata: {labels: {app.oam.dev/component: edge}, name: edge, namespace: prod}
    spec: {ports: [{name: tls, port: 443}], type: LoadBalancer}
    status: {loadBalancer: {ingress: [{hostname: lb.example.test}]}}
  - apiVersion: v1
    kind: Service
    metadata: {name: web, namespace: prod}
    spec: {ports: [{port: 80}, {name: metrics, port: 9090}]}
  want: {phase: succeeded, outputs: {count: 1, url: 'http://web.prod:9090'}, calls: [collect]}
