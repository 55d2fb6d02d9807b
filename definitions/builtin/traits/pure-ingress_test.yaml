- name: an old cluster gets the API versions that it has
  context: {clusterVersion: {minor: 18}}
  component: {type: cron-task, properties: {image: nginx, schedule: '@daily'}, traits: [{type: hpa}]}
  properties: {domain: shop.example, http: {/: 80}}
  want:
    objects:
      CronJob/api: {apiVersion: batch/v1beta1}
      HorizontalPodAutoscaler/api: {apiVersion: autoscaling/v2beta2}
      Ingress/api: {apiVersion: networking.k8s.io/v1beta1, spec.rules.0.http.paths.0.backend: {serviceName: api, servicePort: 80}}

- name: pure-ingress
  properties: {domain: shop.example, http: {/: 80}}
  want:
    objects:
      Ingress/api:
        apiVersion: networking.k8s.io/v1
        spec:
          rules:
          - host: shop.example
            http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: api, port: {number: 80}}}}]}
