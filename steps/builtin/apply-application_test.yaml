- name: applies every component in order, and waits for health
  application: {components: [{name: web, type: webservice}, {name: db, type: worker}]}
  replies: {output.components."0": {wait: web is starting}, output.components."1": {}}
  attempts:
  - want:
      phase: running
      message: web is starting
      calls:
      - output.load
      - {output.components."0": {value.name: web, waitHealthy: true}}
      - {output.components."1": {value.name: db, waitHealthy: true}}
  want: {phase: running, message: web is starting}
