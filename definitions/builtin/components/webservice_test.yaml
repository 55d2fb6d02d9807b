- name: webservice with only an image
  properties: {image: nginx}
  want:
    objects:
      Deployment/api:
        apiVersion: apps/v1
        spec:
          selector: {matchLabels: {app.oam.dev/component: api}}
          template:
            metadata: {labels: {app.oam.dev/component: api, app.oam.dev/name: shop}}
            spec: {containers: [{name: api, image: nginx}]}

- name: webservice with most settings
  properties:
    image: nginx
    imagePullPolicy: Always
    imagePullSecrets: [registry]
    cmd: [serve]
    args: [--fast]
    env: [{name: A, value: b}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
    cpu: 100m
    memory: 64Mi
    limit: {cpu: '1'}
    labels: {tier: front}
    annotations: {note: hello}
    addRevisionLabel: true
    hostAliases: [{ip: 192.0.2.1, hostnames: [db]}]
    readinessProbe: {httpGet: {path: /up, port: 8080}, periodSeconds: 5}
    exposeType: NodePort
    ports:
    - {port: 80, containerPort: 8080, expose: true, nodePort: 30080}
    - {port: 53, protocol: UDP, expose: true}
    - {port: 9090, name: metrics}
  want:
    objects:
      Deployment/api:
        spec.template:
          metadata:
            labels: {app.oam.dev/component: api, app.oam.dev/name: shop, tier: front, app.oam.dev/revision: api-v1}
            annotations: {note: hello}
          spec:
            imagePullSecrets: [{name: registry}]
            hostAliases: [{ip: 192.0.2.1, hostnames: [db]}]
            containers:
            - name: api
              image: nginx
              imagePullPolicy: Always
              command: [serve]
              args: [--fast]
              env: [{name: A, value: b}, {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
              resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: '1', memory: 64Mi}}
              readinessProbe:
                httpGet: {path: /up, port: 8080}
                periodSeconds: 5
                initialDelaySeconds: 0
                timeoutSeconds: 1
                successThreshold: 1
                failureThreshold: 3
              ports:
              - {name: port-8080, containerPort: 8080, protocol: TCP}
              - {name: port-53-udp, containerPort: 53, protocol: UDP}
              - {name: metrics, containerPort: 9090, protocol: TCP}
      Service/api:
        spec:
          type: NodePort
          selector: {app.oam.dev/component: api}
          ports:
          - {name: port-8080, port: 80, targetPort: 8080, protocol: TCP, nodePort: 30080}
          - {name: port-53-udp, port: 53, targetPort: 53, protocol: UDP}

- name: webservice with two ports that lead to one
  properties: {image: nginx, ports: [{port: 80, containerPort: 8080, expose: true}, {port: 8080, expose: true}]}
  want:
    objects:
      Deployment/api: {spec.template.spec.containers.0.ports: [{name: port-8080, containerPort: 8080, protocol: TCP}]}
      Service/api:
        spec.ports:
        - {name: port-8080, port: 80, targetPort: 8080, protocol: TCP}
        - {name: port-8080-8080, port: 8080, targetPort: 8080, protocol: TCP}

- name: mounts keep readOnly and mountPropagation, and share a volume
  properties:
    image: nginx
    volumeMounts:
      pvc:
      - {name: data, claimName: store, mountPath: /in, readOnly: true, subPath: in}
      - {name: data, claimName: store, mountPath: /out}
      configMap: [{name: conf, cmName: settings, mountPath: /conf, items: [{key: k, path: p}]}]
      secret: [{name: keys, secretName: tls, mountPath: /keys, defaultMode: 256}]
      emptyDir: [{name: tmp, mountPath: /tmp, medium: Memory}]
      hostPath: [{name: logs, path: /var/log, mountPath: /logs, mountPropagation: HostToContainer}]
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.volumeMounts:
        - {name: data, mountPath: /in, readOnly: true, subPath: in}
        - {name: data, mountPath: /out}
        - {name: conf, mountPath: /conf}
        - {name: keys, mountPath: /keys}
        - {name: tmp, mountPath: /tmp}
        - {name: logs, mountPath: /logs, mountPropagation: HostToContainer}
        spec.template.spec.volumes:
        - {name: data, persistentVolumeClaim: {claimName: store}}
        - {name: conf, configMap: {name: settings, defaultMode: 420, items: [{key: k, path: p, mode: 511}]}}
        - {name: keys, secret: {secretName: tls, defaultMode: 256}}
        - {name: tmp, emptyDir: {medium: Memory}}
        - {name: logs, hostPath: {path: /var/log}}

- name: settings without effect are named
  properties: {image: nginx, imagePulPolicy: Always, port: 81, limit: {cpu: '1'}, ports: [{port: 80, nodePort: 30080}]}
  want:
    warnings:
    - 'component "api": unknown property imagePulPolicy; did you mean "imagePullPolicy"?'
    - 'component "api": property limit.cpu is ignored: cpu is not given'
    - 'component "api": property port is ignored: ports is given'
    - 'component "api": property ports[0].nodePort is ignored: the port is not exposed with exposeType NodePort'
    objects:
      Deployment/api:
        spec.template.spec.containers: [{name: api, image: nginx, ports: [{name: port-80, containerPort: 80, protocol: TCP}]}]

- name: webservice without an image
  want: {error: 'component "api": parameter image: a value is required (string)'}

- name: webservice with a port in quotes
  properties: {image: nginx, ports: [{port: '80'}]}
  want: {error: 'component "api": parameter ports[0].port: expected int, got "80"'}

- name: a Deployment that has rolled out
  properties: {image: nginx}
  live:
    Deployment/api:
      spec: {replicas: 2}
      status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2}
      metadata: {generation: 2}
  want: {healthy: true, message: 'Ready:2/2'}

- name: turns healthy in a real cluster
  sandbox: true
  properties: {image: nginx, ports: [{port: 80, expose: true}]}
  traits: [{type: scaler, properties: {replicas: 2}}]
  want: {healthy: true, message: 'Ready:2/2'}

- name: a port that the API server refuses
  sandbox: true
  properties: {image: nginx, ports: [{port: 80, name: Not_A_Name}]}
  want: {error: ...Not_A_Name...}
