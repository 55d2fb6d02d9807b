- name: hands its stages on, and promotes by default
  properties: {components: [shop], stages: [{weight: 10, pause: 5m}, {weight: 50, approval: true}]}
  replies: {release: {}}
  want:
    phase: succeeded
    calls: [{release: {components: [shop], promote: true, stages: [{weight: 10, pause: 5m}, {weight: 50, approval: true}]}}]

- name: weights that fall
  properties: {stages: [{weight: 50}, {weight: 20}]}
  want: {error: 'stages[1].weight: 20 is below the 50 of the stage before, and weights may not fall'}

- name: a header without a router
  properties: {traffic: {replicas: {}}, stages: [{weight: 10, headers: {x-tester: "yes"}}]}
  want: {error: 'stages[0].headers: only an HTTPRoute or an Ingress can route by header'}

- name: no stages
  properties: {stages: []}
  want: {error: 'stages: there must be at least one'}
