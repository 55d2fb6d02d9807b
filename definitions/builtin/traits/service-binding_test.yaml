- name: service-binding
  properties: {envMappings: {HOST: {secret: db}, PASS: {secret: db, key: password}}}
  want:
    objects:
      Deployment/api:
        spec.template.spec.containers.0.env:
        - {name: HOST, valueFrom: {secretKeyRef: {name: db, key: HOST}}}
        - {name: PASS, valueFrom: {secretKeyRef: {name: db, key: password}}}
