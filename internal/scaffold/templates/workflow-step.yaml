- name: waits until the service is up
  properties: {url: "https://shop.example.com/health"}
  outputs: {answer: check.$returns.body}
  attempts:
  - replies: {check: {status: 503}}
    want: {phase: running, message: The status is 503}
  - replies: {check: {status: 200, body: ok}}
  want:
    phase: succeeded
    outputs: {answer: ok}
    calls: [check, check]
