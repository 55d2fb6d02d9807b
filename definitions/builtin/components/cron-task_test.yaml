- name: cron-task keeps its probes
  properties:
    image: nginx
    schedule: 0 3 * * *
    concurrencyPolicy: Forbid
    startingDeadlineSeconds: 30
    ttlSecondsAfterFinished: 60
    readinessProbe: {exec: {command: [check]}}
  want:
    objects:
      CronJob/api:
        apiVersion: batch/v1
        spec:
          schedule: 0 3 * * *
          suspend: false
          concurrencyPolicy: Forbid
          successfulJobsHistoryLimit: 3
          failedJobsHistoryLimit: 1
          startingDeadlineSeconds: 30
          jobTemplate:
            metadata: {labels: {app.oam.dev/component: api, app.oam.dev/name: shop}}
            spec:
              parallelism: 1
              completions: 1
              backoffLimit: 6
              ttlSecondsAfterFinished: 60
              template:
                metadata: {labels: {app.oam.dev/component: api, app.oam.dev/name: shop}}
                spec:
                  restartPolicy: Never
                  containers:
                  - name: api
                    image: nginx
                    readinessProbe:
                      exec: {command: [check]}
                      initialDelaySeconds: 0
                      periodSeconds: 10
                      timeoutSeconds: 1
                      successThreshold: 1
                      failureThreshold: 3
