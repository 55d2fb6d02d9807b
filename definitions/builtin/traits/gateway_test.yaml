- name: gateway with two paths to one port
  properties: {domain: shop.example, secretName: tls, http: {/a: 80, /b: 80}}
  want:
    objects:
      Service/api: {spec: {selector: {app.oam.dev/component: api}, ports: [{name: port-80, port: 80, targetPort: 80}]}}
      Ingress/api:
        metadata.annotations: {kubernetes.io/ingress.class: nginx}
        spec:
          tls: [{secretName: tls, hosts: [shop.example]}]
          rules:
          - host: shop.example
            http:
              paths:
              - {path: /a, pathType: ImplementationSpecific, backend: {service: {name: api, port: {number: 80}}}}
              - {path: /b, pathType: ImplementationSpecific, backend: {service: {name: api, port: {number: 80}}}}

- name: a named gateway to an existing Service
  properties: {name: inner, existingServiceName: api, class: haproxy, classInSpec: true, pathType: Prefix, http: {/: 80}}
  want:
    objects:
      Ingress/api-inner:
        metadata.annotations: null
        spec:
          ingressClassName: haproxy
          rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}]}}]

- name: a gateway with an address
  component: {type: cron-task, properties: {image: nginx, schedule: '@daily'}}
  properties: {domain: shop.example, http: {/: 80}}
  live: {Ingress/api: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}}
  want: {healthy: true, message: 'Visiting URL: shop.example, IP: 192.0.2.1'}
