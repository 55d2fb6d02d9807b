- name: storage of every sort
  properties:
    pvc:
    - {name: data, mountPath: /data, storageClassName: fast, resources: {requests: {storage: 1Gi}}}
    - {name: old, mountOnly: true, mountPath: /old, readOnly: true}
    configMap: [{name: app.conf, mountPath: /conf, data: {k: v}, mountToEnv: {envName: K, configMapKey: k}}]
    secret: [{name: keys, stringData: {p: q}, mountToEnvs: [{envName: P, secretKey: p}]}]
    emptyDir: [{name: tmp, mountPath: /tmp}]
    hostPath: [{name: logs, path: /var/log, mountPath: /logs, mountPropagation: HostToContainer}]
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.volumeMounts:
        - {name: pvc-data, mountPath: /data}
        - {name: pvc-old, mountPath: /old, readOnly: true}
        - {name: configmap-app-conf, mountPath: /conf}
        - {name: emptydir-tmp, mountPath: /tmp}
        - {name: hostpath-logs, mountPath: /logs, mountPropagation: HostToContainer}
        spec.template.spec.containers.0.env:
        - {name: K, valueFrom: {configMapKeyRef: {name: app.conf, key: k}}}
        - {name: P, valueFrom: {secretKeyRef: {name: keys, key: p}}}
        spec.template.spec.volumes:
        - {name: pvc-data, persistentVolumeClaim: {claimName: data}}
        - {name: pvc-old, persistentVolumeClaim: {claimName: old}}
        - {name: configmap-app-conf, configMap: {name: app.conf, defaultMode: 420}}
        - {name: emptydir-tmp, emptyDir: {medium: ''}}
        - {name: hostpath-logs, hostPath: {path: /var/log, type: Directory}}
      PersistentVolumeClaim/data:
        spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, storageClassName: fast, resources: {requests: {storage: 1Gi}}}
      ConfigMap/app.conf: {data: {k: v}}
      Secret/keys: {stringData: {p: q}}

- name: storage with a block device and a selector
  properties:
    pvc:
    - name: raw
      mountPath: /dev/raw
      volumeMode: Block
      selector: {matchLabels: {a: b}, matchExpressions: {key: zone, operator: Exists}}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.volumeDevices: [{name: pvc-raw, devicePath: /dev/raw}]
        spec.template.spec.containers.0.volumeMounts: []
      PersistentVolumeClaim/raw:
        spec:
          accessModes: [ReadWriteOnce]
          volumeMode: Block
          resources: {requests: {storage: 8Gi}}
          selector: {matchLabels: {a: b}, matchExpressions: [{key: zone, operator: Exists}]}
