- name: a container that is not there
  properties: {containerName: nope, image: b}
  want: {error: 'component "api": trait "container-image": container nope not found'}

- name: container-image
  properties: {image: b, imagePullPolicy: Never}
  want:
    objects: {Deployment/api: {spec.template.spec.containers: [{name: api, image: b, imagePullPolicy: Never}]}}
