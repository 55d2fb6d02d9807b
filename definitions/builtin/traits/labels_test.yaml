- name: labels and annotations are set, and removed by null
  component: {type: webservice, properties: {image: nginx, labels: {old: x}, annotations: {old: x}}}
  properties: {team: blue, old: null}
  traits: [{type: annotations, properties: {note: hello, old: null}}]
  want:
    objects:
      Deployment/api:
        metadata.labels.team: blue
        metadata.annotations: {note: hello}
        spec.template.metadata:
          labels: {app.oam.dev/component: api, app.oam.dev/name: shop, team: blue}
          annotations: {note: hello}
