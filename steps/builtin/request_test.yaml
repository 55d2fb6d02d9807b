- name: sends a body and headers, one from a Secret
  context: {namespace: prod}
  properties:
    body: {a: 1}
    header: {X-Team: red}
    headersFromSecret: [{header: X-Key, key: api, secret: keys}]
    method: PUT
    timeout: 30s
    url: https://example.test/items
  outputs: {id: response.id, status: req.$returns.statusCode}
  objects:
  - {apiVersion: v1, data: {api: b3BlbiBzZXNhbWU=}, kind: Secret, metadata: {name: keys, namespace: prod}}
  replies: {req: {status: 200, body: {id: 7}}}
  want:
    phase: succeeded
    outputs: {id: 7, status: 200}
    calls:
    - req:
        method: PUT
        request.body: '{"a":1}'
        request.header: {X-Team: red}
        request.headersFromSecret: [{header: X-Key, key: api, secret: keys}]
        url: https://example.test/items

- name: gives a reply that is not JSON as text
  properties: {timeout: 30s, url: 'https://example.test'}
  outputs: {all: response}
  replies: {req: {status: 200, body: plain text}}
  want:
    phase: succeeded
    outputs: {all: plain text}
    calls: [{req: {method: GET, url: 'https://example.test'}}]

- name: succeeds on status 204
  properties: {url: 'https://example.test'}
  replies: {req: {status: 204}}
  want: {phase: succeeded}

- name: succeeds on status 400
  properties: {url: 'https://example.test'}
  replies: {req: {status: 400}}
  want: {phase: succeeded}

- name: fails on status 401
  properties: {url: 'https://example.test'}
  replies: {req: {status: 401}}
  want: {phase: failed}

- name: fails on status 503
  properties: {url: 'https://example.test'}
  replies: {req: {status: 503}}
  want: {phase: failed}
