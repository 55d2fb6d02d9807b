- name: posts each message once while its mail is retried
  context: {namespace: prod}
  properties:
    dingding: {message: {text: {content: hi}}, url: {value: 'https://example.test/ding'}}
    email:
      content: {body: It is out, subject: Done}
      from:
        address: bot@example.test
        alias: Bot
        host: mail.example.test
        password: {secretRef: {key: smtp, name: keys}}
        port: 587
      to: [ops@example.test]
    lark: {message: {content: '{}', msg_type: text}, url: {value: 'https://example.test/lark'}}
    slack: {message: {text: hi}, url: {value: 'https://example.test/slack'}}
  outputs: {statuses: '[for chat in [ding, lark, slack] {chat.req.$returns.statusCode}]', mailed: email0.send.$params.to}
  objects:
  - {apiVersion: v1, data: {smtp: b3BlbiBzZXNhbWU=}, kind: Secret, metadata: {name: keys, namespace: prod}}
  replies: {ding.req: {status: 200}, lark.req: {status: 200}, slack.req: {status: 200}, email0.send: {error: 451 try later}}
  attempts:
  - want: {phase: failed, reason: Execute, message: 'email0.send: 451 try later'}
  - {replies: {email0.send: {}}}
  want:
    phase: succeeded
    outputs: {mailed: [ops@example.test], statuses: [200, 200, 200]}
    calls:
    - {ding.req: {method: POST, request.body: '{"msgtype":"text","text":{"content":"hi"}}', url: 'https://example.test/ding'}}
    - {lark.req: {method: POST, request.body: '{"content":"{}","msg_type":"text"}', url: 'https://example.test/lark'}}
    - {slack.req: {method: POST, request.body: '{"text":"hi"}', url: 'https://example.test/slack'}}
    - email0.key.secret
    - email0.send:
        content: {body: It is out, subject: Done}
        from.address: bot@example.test
        from.alias: Bot
        from.host: mail.example.test
        from.password: open sesame
        to: [ops@example.test]
    - email0.key.secret
    - email0.send
