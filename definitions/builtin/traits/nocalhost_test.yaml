- name: nocalhost with the name of a language
  properties: {port: 80, image: go, hotReload: false}
  want:
    objects:
      Service/api: {spec: {type: ClusterIP, selector: {app.oam.dev/component: api}, ports: [{port: 80, targetPort: 80}]}}
      Deployment/api:
        metadata.annotations:
          dev.nocalhost/application-name: shop
          dev.nocalhost/application-namespace: default
          dev.nocalhost: '{"name":"api","serviceType":"deployment","containers":[{"name":"api","dev":{"image":"nocalhost-docker.pkg.coding.net/nocalhost/dev-images/golang:latest","portForward":["80:80"],"shell":"bash","workDir":"/home/nocalhost-dev","command":{"run":["sh","run.sh"],"debug":["sh","debug.sh"]},"hotReload":false,"sync":{"type":"send","filePattern":["./"],"ignoreFilePattern":[".git",".vscode",".idea",".gradle","build"]},"resources":{"limits":{"cpu":"2","memory":"2Gi"},"requests":{"cpu":"0.5","memory":"512Mi"}}}}]}'
