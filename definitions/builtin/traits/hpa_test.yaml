- name: hpa
  properties: {min: 2, mem: {type: AverageValue, value: 200Mi}, podCustomMetrics: [{name: rps, value: '10'}]}
  want:
    objects:
      HorizontalPodAutoscaler/api:
        apiVersion: autoscaling/v2
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
          minReplicas: 2
          maxReplicas: 10
          metrics:
          - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
          - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 200Mi}}}
          - {type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: '10'}}}
