- name: command edits the arguments of one container and replaces those of another
  component:
    type: webservice
    properties: {image: nginx, cmd: [old], args: [-a, -b]}
    traits: [{type: sidecar, properties: {name: side, image: s}}]
  properties: {containers: [{addArgs: [-a, -c], delArgs: [-b]}, {containerName: side, command: [run], args: [-z]}]}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers:
        - {name: api, image: nginx, command: [old], args: [-a, -c]}
        - {name: side, image: s, command: [run], args: [-z]}

- name: command with contrary settings
  properties: {args: [-a], addArgs: [-b]}
  want: {error: 'component "api": trait "command": args cannot be given together with addArgs or delArgs'}
