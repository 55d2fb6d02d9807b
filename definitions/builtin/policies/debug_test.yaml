- name: takes its properties, and renders nothing
  want:
    objects: {}
