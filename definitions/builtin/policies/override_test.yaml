- name: takes its properties, and renders nothing
  properties: {selector: [api], components: [{name: api, properties: {image: b}, traits: [{type: scaler, disable: true}]}]}
  want:
    objects: {}
