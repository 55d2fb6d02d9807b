- name: posts its data, and ignores the status
  properties: {data: {a: 1}, url: {value: 'https://example.test/inline'}}
  outputs: {sent: data.value, status: webhook.req.$returns.statusCode}
  replies: {webhook.req: {status: 502}}
  want:
    phase: succeeded
    outputs: {sent: '{"a":1}', status: 502}
    calls: [{webhook.req: {method: POST, request.body: '{"a":1}', url: 'https://example.test/inline'}}]

- name: posts the Application to a URL from a Secret, once that exists
  context: {namespace: prod}
  properties: {url: {secretRef: {key: url, name: keys}}}
  objects:
  - {apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: shop, namespace: prod}, spec: {components: []}}
  attempts:
  - want: {phase: failed, reason: Execute, message: 'webhook.address.secret: secrets "keys" not found'}
  - objects:
    - {apiVersion: v1, data: {url: aHR0cHM6Ly9leGFtcGxlLnRlc3Qva2VwdAo=}, kind: Secret, metadata: {name: keys, namespace: prod}}
    replies: {webhook.req: {status: 502}}
  want:
    phase: succeeded
    calls:
    - data.read
    - webhook.address.secret
    - data.read
    - webhook.address.secret
    - webhook.req:
        method: POST
        request.body.kind: Application
        request.body.spec: {components: []}
        url: https://example.test/kept
