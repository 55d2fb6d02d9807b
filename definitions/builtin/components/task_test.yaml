- name: task keeps its probes
  properties: {image: nginx, count: 3, restart: OnFailure, livenessProbe: {exec: {command: [check]}}}
  want:
    objects:
      Job/shop-api:
        spec:
          parallelism: 3
          completions: 3
          template:
            metadata: {labels: {app.oam.dev/component: api, app.oam.dev/name: shop}}
            spec:
              restartPolicy: OnFailure
              containers:
              - name: api
                image: nginx
                livenessProbe:
                  exec: {command: [check]}
                  initialDelaySeconds: 0
                  periodSeconds: 10
                  timeoutSeconds: 1
                  successThreshold: 1
                  failureThreshold: 3

- name: a Job that is half done
  properties: {image: nginx, count: 2}
  live: {Job/shop-api: {status: {active: 1, failed: 3, succeeded: 1}}}
  want: {healthy: false, message: 'Active/Failed/Succeeded:1/3/1'}

- name: a Job that is done
  properties: {image: nginx, count: 2}
  live: {Job/shop-api: {status: {succeeded: 2}}}
  want: {healthy: true, message: 'Active/Failed/Succeeded:0/0/2'}
