- name: applies every component, and waits for health
  application: {components: [{name: web, type: webservice}, {name: db, type: worker}]}
  replies: {apply.components.db: {}, apply.components.web: {wait: web is starting}}
  attempts:
  - want:
      phase: running
      message: web is starting
      calls:
      - apply.load
      - {apply.components.db: {value.name: db, waitHealthy: true}}
      - {apply.components.web: {value.name: web, waitHealthy: true}}
  want: {phase: running, message: web is starting}

- name: leaves out the exceptions
  properties: {exceptions: [web]}
  application: {components: [{name: web, type: webservice}, {name: db, type: worker}]}
  replies: {apply.components.db: {}}
  want: {phase: succeeded, calls: [apply.load, {apply.components.db: {value.name: db, waitHealthy: true}}]}
