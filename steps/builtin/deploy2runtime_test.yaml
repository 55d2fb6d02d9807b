- name: applies to every known cluster
  application: {components: [{name: web, type: webservice}, {name: db, type: worker}]}
  replies:
    app.known: {returns: {outputs: {clusters: [east]}}}
    app.apply."east-db": {}
    app.apply."east-web": {wait: web is starting}
  attempts:
  - want:
      phase: running
      message: web is starting
      calls:
      - app.load
      - app.known
      - {app.apply."east-db": {value.name: db, cluster: east, waitHealthy: true}}
      - {app.apply."east-web": {value.name: web, cluster: east, waitHealthy: true}}
  want: {phase: running, message: web is starting}

- name: applies to the named clusters
  properties: {clusters: [a, b]}
  application: {components: [{name: web, type: webservice}, {name: db, type: worker}]}
  replies:
    app.apply."a-db": {}
    app.apply."a-web": {wait: web is starting}
    app.apply."b-db": {}
    app.apply."b-web": {wait: web is starting}
  attempts:
  - want:
      phase: running
      message: web is starting
      calls:
      - app.load
      - {app.apply."a-db": {value.name: db, cluster: a, waitHealthy: true}}
      - {app.apply."a-web": {value.name: web, cluster: a, waitHealthy: true}}
      - {app.apply."b-db": {value.name: db, cluster: b, waitHealthy: true}}
      - {app.apply."b-web": {value.name: web, cluster: b, waitHealthy: true}}
  want: {phase: running, message: web is starting}
