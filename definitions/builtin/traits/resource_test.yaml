- name: resource overwrites what the component set
  component: {type: worker, properties: {image: nginx, cpu: '1', memory: 1Gi}}
  properties: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: 2, memory: 1.5Gi, ephemeral-storage: 1Gi}}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.resources:
          requests: {cpu: 100m, memory: 64Mi}
          limits: {cpu: 2, memory: 1.5Gi, ephemeral-storage: 1Gi}
