- name: passes after enough good samples in a row
  properties:
    http: {url: "https://example.test/health", expect: json.db == "up"}
    successThreshold: 2
  outputs: {verdict: check.$returns.verdict}
  attempts:
  - replies: {check: {body: {db: down}}}
    want: {phase: running, message: ...json.db is "down"...}
  - replies: {check: {body: {db: up}}}
  want: {phase: succeeded, elapsed: 20s, outputs: {verdict: passed}}

- name: fails after three bad samples
  properties: {http: {url: "https://example.test/health"}}
  replies: {check: {status: 503}}
  want: {phase: failed, message: probe failed...503..., elapsed: 20s}
