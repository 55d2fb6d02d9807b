- name: retries until the Secret has every key
  properties: {name: db}
  outputs: {env: env}
  attempts:
  - want: {phase: failed, reason: Execute, message: 'secret: secrets "db" not found'}
  - objects: [{apiVersion: v1, data: {DB_HOST: aA==}, kind: Secret, metadata: {name: db, namespace: default}}]
    want: {phase: failed, reason: Execute, message: 'db.DB_PORT.$params.bt: undefined field: DB_PORT'}
  - objects:
    - apiVersion: v1
      data: {DB_HOST: aA==, DB_NAME: ZA==, DB_PASSWORD: cA==, DB_PORT: MQ==, DB_USER: dQ==}
      kind: Secret
      metadata: {name: db, namespace: default}
  want:
    phase: succeeded
    outputs:
      env:
      - {name: url, value: 'jdbc://h:1/d?characterEncoding=utf8&useSSL=false'}
      - {name: username, value: u}
      - {name: password, value: p}
    calls: [secret, secret, db.DB_HOST, db.DB_PORT, secret, db.DB_HOST, db.DB_PORT, db.DB_NAME, db.DB_USER, db.DB_PASSWORD]
