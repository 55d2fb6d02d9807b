- name: lifecycle reaches every container
  component: {traits: [{type: sidecar, properties: {name: side, image: s}}]}
  properties: {postStart: {exec: {command: [warm]}}, preStop: {httpGet: {port: 80}}}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.lifecycle:
          postStart: {exec: {command: [warm]}}
          preStop: {httpGet: {port: 80, scheme: HTTP}}
        spec.template.spec.containers.1.lifecycle:
          postStart: {exec: {command: [warm]}}
          preStop: {httpGet: {port: 80, scheme: HTTP}}
