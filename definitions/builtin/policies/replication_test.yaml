- name: takes its properties, and renders nothing
  properties: {keys: [east, west], selector: [api]}
  want:
    objects: {}
