- name: waits for a resume, and then for health
  properties: {auto: false, policies: [east]}
  attempts:
  - want: {phase: suspending, message: Waiting approval to the deploy step "step"}
  - resume: true
    replies: {deploy: {wait: east/web is not healthy}}
    want: {phase: running, message: east/web is not healthy}
  - {replies: {deploy: {}}}
  want:
    phase: succeeded
    calls: [{deploy: {ignoreTerraformComponent: true, inlinePolicies: [], parallelism: 5, policies: [east]}}, deploy]
