- name: sets the class
  component: {type: webservice, properties: {image: nginx}}
  properties: {class: high}
  want:
    objects:
      Deployment/api: {spec.template.spec.priorityClassName: high}
