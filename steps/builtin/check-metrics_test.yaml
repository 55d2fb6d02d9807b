- name: passes once the condition has held
  properties: {condition: '>=0.9', metricEndpoint: 'https://example.test', query: up}
  outputs: {passed: check.$returns.result}
  replies: {check: {body: {status: success, data: {resultType: scalar, result: [1, '0.99']}}}}
  attempts:
  - want: {phase: running, message: 'The query gives 0.99, which meets >=0.9; the check passes if that lasts for 5m'}
  want: {phase: succeeded, outputs: {passed: true}}

- name: fails once the condition has been broken
  properties: {condition: '>=0.9', metricEndpoint: 'https://example.test', query: up}
  outputs: {passed: check.$returns.result}
  replies: {check: {body: {status: success, data: {resultType: scalar, result: [1, '0.5']}}}}
  attempts:
  - want: {phase: running, message: 'The query gives 0.5, which does not meet >=0.9; the check fails if that lasts for 2m'}
  want:
    phase: failed
    message: The query gives 0.5, which does not meet >=0.9; after 2m of that, the check fails
    outputs: {passed: false}
