- name: the last scaler wins
  properties: {replicas: 2}
  traits: [{type: scaler, properties: {replicas: 0}}]
  want:
    objects: {Deployment/api: {spec.replicas: 0}}

- name: a word for a number that has a default
  properties: {replicas: three}
  want: {error: 'component "api": trait "scaler": parameter replicas: expected int, got "three"'}

- name: a slip in a trait's property
  properties: {replica: 3}
  want:
    warnings: ['component "api": trait "scaler": unknown property replica; did you mean "replicas"?']
    objects: {Deployment/api: {spec.replicas: 1}}
