- name: init-container with its default volume, beside other mounts
  component: {type: worker, properties: {image: nginx, volumeMounts: {emptyDir: [{name: logs, mountPath: /logs}]}}}
  properties: {name: fetch, image: f, appMountPath: /site, initMountPath: /out, extraVolumeMounts: [{name: logs, mountPath: /l}]}
  want:
    objects:
      Deployment/api:
        spec.template.spec:
          containers: [{name: api, image: nginx, volumeMounts: [{name: logs, mountPath: /logs}, {name: workdir, mountPath: /site}]}]
          initContainers:
          - name: fetch
            image: f
            imagePullPolicy: IfNotPresent
            volumeMounts: [{name: workdir, mountPath: /out}, {name: logs, mountPath: /l}]
          volumes: [{name: logs, emptyDir: {medium: ''}}, {name: workdir, emptyDir: {}}]
