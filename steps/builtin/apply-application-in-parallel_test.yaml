- name: waits for no component
  application: {components: [{name: web, type: webservice}, {name: db, type: worker}]}
  replies: {output.components."0": {}, output.components."1": {}}
  want:
    phase: succeeded
    calls:
    - output.load
    - {output.components."0": {value.name: web, waitHealthy: false}}
    - {output.components."1": {value.name: db, waitHealthy: false}}
