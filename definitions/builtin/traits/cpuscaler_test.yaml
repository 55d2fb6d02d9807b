- name: cpuscaler
  properties: {max: 4, cpuUtil: 70}
  want:
    objects:
      HorizontalPodAutoscaler/api:
        apiVersion: autoscaling/v1
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
          minReplicas: 1
          maxReplicas: 4
          targetCPUUtilizationPercentage: 70
