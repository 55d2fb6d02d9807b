- name: runs the image
  properties: {image: nginx}
  want:
    healthy: false
    objects:
      Deployment/api: {spec.template.spec.containers.0.image: nginx}

- name: is healthy once a pod is ready
  properties: {image: nginx}
  live:
    Deployment/api: {status: {readyReplicas: 1}}
  want:
    healthy: true
